/* The device link, where both sides of every call are together for the first time. */
#ifndef TOOL_WRAP_LINK_H
#define TOOL_WRAP_LINK_H

#include "tool/wrap/wrap.h"

/* The files among a linker's words, and the archives that its -l and -L options lead to. */
Strings link_inputs(Arena *arena, Words command);
/* Checks the device code that nvlink made, in a cubin or in a file that holds some. */
void link_check_output(Wrap *wrap, const char *path);

#endif
