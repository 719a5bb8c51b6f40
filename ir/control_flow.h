/* The control-flow graph of a function's body. */
#ifndef IR_CONTROL_FLOW_H
#define IR_CONTROL_FLOW_H

#include "tree/scope.h"

typedef struct Block Block;

typedef struct Edge {
    Block *from, *to;
    struct Edge *next_out, *next_in;
    uint32_t index;
    bool falls_through;
} Edge;

/* It ends at a branch, at a ret, exit or trap with no guard, or before a label that is branched to.
 * A .branchtargets list has an empty block, which stands between each brx and the labels. */
struct Block {
    Edge *out, *in;
    uint32_t index;
    uint32_t first, end; /* statements */
    bool is_target;
};

/* Between statements: from a bra to its label, from a brx to its list, or from a list to each of its labels.
 */
typedef struct {
    uint32_t from, to;
} Jump;

typedef struct {
    VECTOR(Jump) jumps; /* in the order in which they are written */
    Block *blocks;      /* in order, from the entry, which nothing branches to; then those of the lists */
    uint32_t block_count, edge_count;
    /* A statement that may jump in a way that the edges do not show, or NULL. */
    const Statement *obscure;
} ControlFlow;

#define for_each_edge_out(edge, block) for (const Edge *edge = (block)->out; edge; edge = edge->next_out)
#define for_each_edge_in(edge, block) for (const Edge *edge = (block)->in; edge; edge = edge->next_in)

ControlFlow control_flow_build(Arena *arena, const Module *module, ScopeWalker *walker, Function *function);

#endif
