/* Finding the toolkit's programs. Nothing here starts one. */
#ifndef TOOL_TOOLCHAIN_LOCATE_H
#define TOOL_TOOLCHAIN_LOCATE_H

#include "base/diagnostic.h"

/* `name` itself if it has a slash, or else the first of that name on PATH. NULL if it cannot be run.
 * ptxrw and its stand-in for ptxas are never found, whatever they are linked as. */
const char *locate_program(Arena *arena, const char *name);

/* By `named` (the value of --ptxas, or NULL), $PTXAS, PATH, then $CUDA_HOME. One that was named ends
 * the search. NULL after an `unchecked` diagnostic, which is left out if `diagnostics` is NULL. */
const char *locate_ptxas(Arena *arena, const char *named, Diagnostics *diagnostics);

/* nvlink, fatbinary and so on: beside that ptxas, or else on PATH or in $CUDA_HOME. NULL if there is none. */
const char *locate_beside(Arena *arena, const char *ptxas, const char *name);

#endif
