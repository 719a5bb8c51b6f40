#include "tool/verify/shard.h"

#include <stdlib.h>

static int largest_first(const void *a, const void *b) {
    const Unit *first = *(const Unit *const *)a;
    const Unit *second = *(const Unit *const *)b;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    int order = strcmp(first->name, second->name);
    return order ? order : (first > second) - (first < second);
}

/* Each unit, from the largest down, goes to the shard that has least so far. */
bool *shard_select(Arena *arena, const Units *units, size_t index, size_t count) {
    bool *selected = ARENA_ARRAY(arena, bool, units->count + 1);
    const Unit **order = ARENA_ARRAY(arena, const Unit *, units->count + 1);
    for (size_t i = 0; i < units->count; i++)
        order[i] = &units->items[i];
    qsort(order, units->count, sizeof *order, largest_first);

    uint64_t *loads = ARENA_ARRAY(arena, uint64_t, count);
    for (size_t i = 0; i < units->count; i++) {
        size_t lightest = 0;
        for (size_t shard = 1; shard < count && loads[lightest]; shard++)
            if (loads[shard] < loads[lightest])
                lightest = shard;
        loads[lightest] += order[i]->size + 1;
        selected[order[i] - units->items] = lightest == index;
    }
    return selected;
}
