/* Disjoint sets of small numbers. The lowest member stands for its set. */
#ifndef CHECK_ABI_SETS_H
#define CHECK_ABI_SETS_H

#include "base/arena.h"

static inline size_t *sets_new(Arena *arena, size_t count) {
    size_t *sets = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

static inline size_t sets_find(size_t *sets, size_t member) {
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

static inline void sets_join(size_t *sets, size_t a, size_t b) {
    a = sets_find(sets, a);
    b = sets_find(sets, b);
    sets[a < b ? b : a] = a < b ? a : b;
}

#endif
