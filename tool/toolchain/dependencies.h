/* The rules for make that a compiler writes with -M or -MD. */
#ifndef TOOL_TOOLCHAIN_DEPENDENCIES_H
#define TOOL_TOOLCHAIN_DEPENDENCIES_H

#include "base/vector.h"

/* The rules, with `path` as one more prerequisite of each that has some. If they hold the empty rules of
 * -MP, it gets one of those too. Adding it again changes nothing. */
Text dependencies_add(Arena *arena, Text rules, const char *path);

#endif
