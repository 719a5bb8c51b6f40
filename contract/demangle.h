/* C++ names as people write them. */
#ifndef CONTRACT_DEMANGLE_H
#define CONTRACT_DEMANGLE_H

#include "base/arena.h"

/* Past either length, a name is known by its PTX spelling alone. */
enum { MAX_MANGLED_LENGTH = 8 << 10, MAX_DEMANGLED_LENGTH = 64 << 10 };

/* "mat::eval(float, int)", or without parameters "mat::eval", followed by a NUL. A clone's "$3" is
 * ignored. Empty, with NULL data, if the name is not mangled or is past the limits. */
Text demangle(Arena *arena, Text name, bool with_parameters);

/* A demangled name less each "_INTERNAL_...::". nvcc puts static functions in that namespace, whose name
 * changes with the directory of the source. Followed by a NUL, or empty as the name is. */
Text without_internal_scope(Arena *arena, Text demangled);

/* Of a demangled name without parameters: "pick<*>" for "pick<int, 4>". Followed by a NUL. */
Text with_any_arguments(Arena *arena, Text brief);
/* The same with no template arguments at all, and no anonymous namespace: "pick". */
Text bare_name(Arena *arena, Text brief);

/* The pattern that names just this function wherever it is compiled: its C++ name in quotes, if it has one.
 */
const char *exact_pattern(Arena *arena, Text name);

/* A spelling that stays the same wherever the source is compiled. For most it is the name itself. */
Text name_without_directory(Arena *arena, Text name);

/* The function that a device function stands in for: f, for nvcc's clone f$3 and for a C++ thunk to
 * f. Otherwise the name itself. */
Text name_origin(Arena *arena, Text name);

#endif
