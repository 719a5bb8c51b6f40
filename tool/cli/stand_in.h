/* The program under another name, in the place of a tool of the CUDA toolkit. */
#ifndef CLI_STAND_IN_H
#define CLI_STAND_IN_H

#include "base/arena.h"

/* False, at no cost, unless arguments[0] names one of the stand-ins. */
bool stand_in_run(Arena *arena, int count, char **arguments, int *exit_status);

#endif
