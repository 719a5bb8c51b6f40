/* The text of --help. */
#ifndef TOOL_CLI_HELP_H
#define TOOL_CLI_HELP_H

#include "tool/cli/options.h"

Text help_for_program(Arena *arena);
Text help_for_command(Arena *arena, const Command *command);
/* "-c, --contract FILE". */
const char *help_for_option(Arena *arena, const Option *option);

#endif
