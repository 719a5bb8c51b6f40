/* Inner loops are found first, and each then counts as its header alone (Tarjan), so time is near linear. */
#include "ir/loops.h"

typedef struct {
    Arena *arena;
    const Dominator *tree;
    Loop **loop_of;
    uint32_t *stands_for; /* by block: 1 + the header of a loop that has taken it in, or 0 */
    VECTOR(const Block *) waiting;
} Finder;

static uint32_t outermost(Finder *finder, uint32_t block) {
    uint32_t root = block;
    while (finder->stands_for[root])
        root = finder->stands_for[root] - 1;
    while (block != root) {
        uint32_t next = finder->stands_for[block] - 1;
        finder->stands_for[block] = root + 1;
        block = next;
    }
    return root;
}

static void queue_predecessors(Finder *finder, const Block *block, const Block *header) {
    for_each_edge_in (edge, block)
        if (dominates(&finder->tree[header->index], &finder->tree[edge->from->index]))
            VECTOR_PUSH(finder->arena, &finder->waiting, edge->from);
}

static void find_loop_at(Finder *finder, const Block *header) {
    queue_predecessors(finder, header, header);
    if (!finder->waiting.count)
        return;
    Loop *loop = finder->loop_of[header->index] = ARENA_NEW(finder->arena, Loop);
    *loop = (Loop){header, .size = 1};
    while (finder->waiting.count) {
        uint32_t index = outermost(finder, finder->waiting.items[--finder->waiting.count]->index);
        if (index == header->index)
            continue;
        finder->stands_for[index] = header->index + 1;
        Loop *inner = finder->loop_of[index];
        if (inner) {
            inner->parent = loop;
            inner->first = loop->size; /* from its parent's, for now */
            loop->size += inner->size;
        } else {
            finder->loop_of[index] = loop;
        }
        queue_predecessors(finder, finder->tree[index].block, header);
    }
}

Loop **loops_find(Arena *arena, const ControlFlow *flow, const Dominator *tree) {
    Finder finder = {arena, tree, ARENA_ARRAY(arena, Loop *, flow->block_count),
                     .stands_for = ARENA_ARRAY(arena, uint32_t, flow->block_count)};
    const Block **order = ARENA_ARRAY(arena, const Block *, tree->size);
    for (uint32_t i = 0; i < flow->block_count; i++)
        if (tree[i].block)
            order[tree[i].first] = tree[i].block;
    for (uint32_t i = tree->size; i--;)
        find_loop_at(&finder, order[i]);
    for (uint32_t i = 0, numbered = 0; i < tree->size; i++) {
        Loop *loop = finder.loop_of[order[i]->index];
        if (!loop || loop->header != order[i])
            continue;
        loop->first += loop->parent ? loop->parent->first : numbered;
        numbered += loop->parent ? 0 : loop->size;
    }
    return finder.loop_of;
}
