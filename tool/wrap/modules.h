/* The PTX that passes by during a build. What returns bool or a path fails only after a diagnostic. */
#ifndef TOOL_WRAP_MODULES_H
#define TOOL_WRAP_MODULES_H

#include "tool/wrap/wrap.h"

/* "k.cu:sm_90". `architecture` may be NULL. */
const char *wrap_module_name(Arena *arena, const char *source, const char *architecture);
/* Adds the file at `path` to wrap->modules. */
bool wrap_read_module(Wrap *wrap, const char *path, const char *name);
/* Rewrites the modules from index `first` on, for wrap->fate, as ones that are linked together. True also
 * if their only errors are left to ptxas. */
bool wrap_rewrite(Wrap *wrap, size_t first);
/* Reads, rewrites and writes one module. */
bool wrap_rewrite_file(Wrap *wrap, const char *path, const char *name, const char *destination);
/* Sets and returns the module's path: the one that it came from if that will do, or else that of a private
 * copy with the same last part. */
const char *wrap_place_result(Wrap *wrap, WrappedModule *module);

#endif
