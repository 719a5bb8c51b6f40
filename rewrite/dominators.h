/* Which blocks lie on every path from the entry to another. */
#ifndef REWRITE_DOMINATORS_H
#define REWRITE_DOMINATORS_H

#include "rewrite/control_flow.h"

/* A block's place in the tree of dominators. All zeros if the entry does not reach it. */
typedef struct Dominator {
    const Block *block;
    struct Dominator *parent, *child, *sibling;
} Dominator;

/* One for each block, by index. */
Dominator *dominators_find(Arena *arena, const ControlFlow *flow);

#endif
