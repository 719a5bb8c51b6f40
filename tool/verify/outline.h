/* A module as pieces for which ptxas gives the same figures alone as together. */
#ifndef TOOL_VERIFY_OUTLINE_H
#define TOOL_VERIFY_OUTLINE_H

#include "tool/system/digest.h"
#include "tree/symbols.h"

typedef VECTOR(uint32_t) Indexes;

/* As a rule one kernel, with the functions that it reaches. Those may be in other pieces too. */
typedef struct {
    Indexes statements; /* of the module, in order: every declaration and definition of its functions */
    size_t size;        /* their bytes */
} Piece;

typedef struct {
    const Module *module;
    const Symbols *symbols;
    Indexes context;      /* the statements that every piece keeps: all but functions */
    VECTOR(Piece) pieces; /* none if the module must be assembled whole */
} Outline;

/* With `copies_callees`, ptxas compiles a function anew for each kernel, as it does at -O3. Otherwise
 * kernels that share one are one piece. */
Outline outline_of(Arena *arena, const Module *module, const Symbols *symbols, bool copies_callees);

/* For each piece, a digest of `seed` and of all the text that ptxas would see with it. */
Digest *outline_digests(Arena *arena, const Outline *outline, Digest seed);
/* The module with only these pieces, each line where it was. */
Text outline_cut(Arena *arena, const Outline *outline, const Indexes *pieces);

/* The function of a piece's statement. */
static inline const Function *outline_function(const Outline *outline, uint32_t statement) {
    return outline->module->top.items[statement].function;
}

#endif
