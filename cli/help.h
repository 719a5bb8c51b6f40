/* The text of --help. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/invocation.h"

Text help_for_program(Arena *arena);
Text help_for_command(Arena *arena, const Command *command);

#endif
