/* Which blocks lie on every path from the entry to another. */
#ifndef IR_DOMINATORS_H
#define IR_DOMINATORS_H

#include "ir/control_flow.h"

/* A block's place in the tree of dominators. All zeros if the entry does not reach it. */
typedef struct Dominator {
    const Block *block;
    struct Dominator *parent, *child, *sibling;
    uint32_t first, size; /* it and the blocks below it are numbered from `first` */
} Dominator;

/* One for each block, by index. */
Dominator *dominators_find(Arena *arena, const ControlFlow *flow);

/* A block dominates itself. One that the entry does not reach neither dominates nor is dominated. */
static inline bool dominates(const Dominator *above, const Dominator *below) {
    return below->block && below->first - above->first < above->size;
}

#endif
