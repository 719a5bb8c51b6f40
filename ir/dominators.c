/* Lengauer and Tarjan's algorithm with path compression, in O(edges log blocks) and with no recursion. */
#include "ir/dominators.h"

/* Vertices are numbered from 1 in the order of a depth-first search, and 0 is none. */
typedef struct {
    const Block *block;
    const Edge *unexplored;
    uint32_t parent, semi, dominator;
    uint32_t ancestor, best; /* the forest of finished vertices, and the least `semi` on the way there */
    uint32_t bucket, next_in_bucket;
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t *number; /* of each block */
    uint32_t *path;
    uint32_t count;
} Search;

static uint32_t discover(Search *search, const Block *block, uint32_t parent) {
    uint32_t number = search->number[block->index] = ++search->count;
    search->vertices[number] = (Vertex){block, block->out, .parent = parent, .semi = number, .best = number};
    return number;
}

static void number_blocks(Search *search, const Block *entry) {
    for (uint32_t current = discover(search, entry, 0); current;) {
        Vertex *vertex = &search->vertices[current];
        const Edge *edge = vertex->unexplored;
        if (!edge) {
            current = vertex->parent;
            continue;
        }
        vertex->unexplored = edge->next_out;
        if (!search->number[edge->to->index])
            current = discover(search, edge->to, current);
    }
}

/* The vertex with the least semidominator between `start` and its root in the forest. */
static uint32_t best_above(Search *search, uint32_t start) {
    Vertex *vertices = search->vertices;
    size_t length = 0;
    for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        search->path[length++] = at;
    while (length) {
        Vertex *vertex = &vertices[search->path[--length]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->best].semi < vertices[vertex->best].semi)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void finish_vertex(Search *search, uint32_t number) {
    Vertex *vertices = search->vertices, *vertex = &vertices[number];
    for_each_edge_in (edge, vertex->block) {
        uint32_t from = search->number[edge->from->index];
        uint32_t semi = from ? vertices[best_above(search, from)].semi : number;
        if (semi < vertex->semi)
            vertex->semi = semi;
    }
    vertex->next_in_bucket = vertices[vertex->semi].bucket;
    vertices[vertex->semi].bucket = number;
    vertex->ancestor = vertex->parent;

    Vertex *parent = &vertices[vertex->parent];
    for (uint32_t waiting = parent->bucket; waiting; waiting = vertices[waiting].next_in_bucket) {
        uint32_t best = best_above(search, waiting);
        vertices[waiting].dominator = vertices[best].semi < vertices[waiting].semi ? best : vertex->parent;
    }
    parent->bucket = 0;
}

/* The search finds a block after its dominator. */
static void number_tree(const Search *search, Dominator *tree) {
    for (uint32_t number = search->count; number > 1; number--) {
        Dominator *node = &tree[search->vertices[number].block->index];
        node->first = node->parent->size; /* from its parent's, for now */
        node->parent->size += node->size;
    }
    for (uint32_t number = 2; number <= search->count; number++) {
        Dominator *node = &tree[search->vertices[number].block->index];
        node->first += node->parent->first;
    }
}

Dominator *dominators_find(Arena *arena, const ControlFlow *flow) {
    Search search = {.vertices = ARENA_ARRAY(arena, Vertex, flow->block_count + 1),
                     .number = ARENA_ARRAY(arena, uint32_t, flow->block_count),
                     .path = arena_alloc(arena, flow->block_count * sizeof(uint32_t))};
    number_blocks(&search, flow->blocks);
    for (uint32_t number = search.count; number > 1; number--)
        finish_vertex(&search, number);

    Dominator *tree = ARENA_ARRAY(arena, Dominator, flow->block_count);
    tree[0] = (Dominator){flow->blocks, .size = 1};
    for (uint32_t number = 2; number <= search.count; number++) {
        Vertex *vertex = &search.vertices[number];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = search.vertices[vertex->dominator].dominator;
        Dominator *parent = &tree[search.vertices[vertex->dominator].block->index];
        Dominator *node = &tree[vertex->block->index];
        *node = (Dominator){vertex->block, parent, .sibling = parent->child, .size = 1};
        parent->child = node;
    }
    number_tree(&search, tree);
    return tree;
}
