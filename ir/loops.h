/* The natural loops of a function. A cycle with two ways in has no header, and is not among them. */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include "ir/dominators.h"

typedef struct Loop {
    const Block *header;
    struct Loop *parent;  /* the next one out, or NULL */
    uint32_t first, size; /* it and the loops within it are numbered from `first` */
} Loop;

/* For each block, by index: the innermost loop that holds it, or NULL. */
Loop **loops_find(Arena *arena, const ControlFlow *flow, const Dominator *tree);

/* Whether `inner`, which may be NULL, is that loop or lies within it. */
static inline bool loop_holds(const Loop *loop, const Loop *inner) {
    return inner && inner->first - loop->first < loop->size;
}

#endif
