/* Which blocks lie on every path from the entry to another. */
#ifndef IR_DOMINATORS_H
#define IR_DOMINATORS_H

#include "ir/control_flow.h"

/* A block's place in the tree of dominators. All zeros if the entry does not reach it. */
typedef struct Dominator {
    const Block *block;
    struct Dominator *parent, *child, *sibling;
} Dominator;

/* One for each block, by index. */
Dominator *dominators_find(Arena *arena, const ControlFlow *flow);

#endif
