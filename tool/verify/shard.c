#include "tool/verify/shard.h"

#include <stdlib.h>

/* A smaller module is not worth reading on every machine. */
enum { LEAST_SPLIT_SIZE = 64 << 10 };

static int largest_first(const void *a, const void *b) {
    const Unit *first = *(const Unit *const *)a;
    const Unit *second = *(const Unit *const *)b;
    if (first->size != second->size)
        return first->size > second->size ? -1 : 1;
    int order = strcmp(first->name, second->name);
    return order ? order : (first > second) - (first < second);
}

static size_t lightest_of(const uint64_t *loads, size_t count) {
    size_t lightest = 0;
    for (size_t shard = 1; shard < count && loads[lightest]; shard++)
        if (loads[shard] < loads[lightest])
            lightest = shard;
    return lightest;
}

/* A unit of more than half a shard is split over them all, each starting at another one, which gets the whole
 * if it does not come apart. Each other unit, from the largest down, goes to the shard that has least so far.
 */
ShardPlan shard_plan(Arena *arena, const Units *units, Share shard) {
    ShardPlan plan = {ARENA_ARRAY(arena, bool, units->count + 1),
                      ARENA_ARRAY(arena, Share, units->count + 1)};
    const Unit **order = ARENA_ARRAY(arena, const Unit *, units->count + 1);
    uint64_t total = 0;
    for (size_t i = 0; i < units->count; i++)
        total += (order[i] = &units->items[i])->size;
    qsort(order, units->count, sizeof *order, largest_first);

    uint64_t *loads = ARENA_ARRAY(arena, uint64_t, shard.count);
    for (size_t i = 0; i < units->count; i++) {
        size_t unit = (size_t)(order[i] - units->items), size = order[i]->size;
        if (shard.count > 1 && size >= LEAST_SPLIT_SIZE && size > total / shard.count / 2) {
            plan.selected[unit] = true;
            plan.shares[unit] =
                (Share){(shard.index + shard.count - i % shard.count) % shard.count, shard.count};
        } else {
            size_t lightest = lightest_of(loads, shard.count);
            loads[lightest] += size + 1;
            plan.selected[unit] = lightest == shard.index;
        }
    }
    return plan;
}
