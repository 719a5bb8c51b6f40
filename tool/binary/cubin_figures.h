/* What a cubin records of each function. NVIDIA does not document it, so tests hold it to cuobjdump. */
#ifndef TOOL_BINARY_CUBIN_FIGURES_H
#define TOOL_BINARY_CUBIN_FIGURES_H

#include "base/vector.h"
#include "isa/target.h"

/* A function with a section of its own. Without -c that is a kernel, together with all that it calls. */
typedef struct {
    Text name;
    bool is_kernel, has_stack, has_instructions;
    uint32_t registers;    /* 0 if it does not say */
    uint32_t stack;        /* bytes */
    uint32_t shared;       /* static bytes, less those that the system reserves */
    uint32_t instructions; /* less NOPs */
    uint32_t barriers;
    uint32_t block[3]; /* its .reqntid or .maxntid, or zeros */
    bool requires_block;
} CubinFunction;

typedef VECTOR(CubinFunction) CubinFunctions;

/* The names borrow from `bytes`. Returns NULL, or what is wrong, as with a file that is cut short. */
const char *cubin_figures(Arena *arena, Text bytes, Target architecture, CubinFunctions *functions);

#endif
