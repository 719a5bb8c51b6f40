/* What the user asked of the compiled code in binaries. */
#ifndef TOOL_REPACK_BINARY_OPTIONS_H
#define TOOL_REPACK_BINARY_OPTIONS_H

#include "base/vector.h"
#include "isa/target.h"

typedef VECTOR(Target) Architectures;

typedef struct {
    bool writes; /* false for check and --diff, which take a file of any kind */
    bool drop_stale, keep_stale;
    Architectures keep, add;
    const char *ptxas; /* the value of --ptxas, or NULL */
} BinaryOptions;

#endif
