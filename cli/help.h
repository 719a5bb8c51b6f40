/* The text of --help. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

Text help_for_program(Arena *arena);
Text help_for_command(Arena *arena, const Command *command);
/* "-c, --contract FILE". */
const char *help_for_option(Arena *arena, const Option *option);

#endif
