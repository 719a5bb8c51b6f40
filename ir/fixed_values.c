#include "ir/fixed_values.h"

typedef struct {
    Arena *arena;
    const ValueGraph *graph;
    Fixity *values;
    VECTOR(ValueId) newly_fixed;
} Finder;

static void add_dependence(Finder *finder, ValueId user, ValueId source) {
    Dependence *dependence = arena_alloc(finder->arena, sizeof *dependence);
    *dependence = (Dependence){source, user, finder->values[user].sources, finder->values[source].users};
    finder->values[user].sources = finder->values[source].users = dependence;
    finder->values[user].loose_sources++;
}

/* The branch that ends the block above the merge's, or ANY_VALUE. */
static ValueId choosing_branch(const ValueGraph *graph, const Value *merge) {
    const Dominator *above = graph->dominators[merge->place].parent;
    Run run = above ? graph->block_values[above->block->index] : (Run){0};
    bool ends_in_branch =
        run.end > run.first && graph->values.items[run.end - 1].operation.kind == OPERATION_BRANCH;
    return ends_in_branch ? run.end - 1 : ANY_VALUE;
}

static void fix(Finder *finder, ValueId id) {
    if (!finder->values[id].is_fixed)
        VECTOR_PUSH(finder->arena, &finder->newly_fixed, id);
    finder->values[id].is_fixed = true;
}

/* A size is at least 1, and an index is not. */
static bool is_fixed_outright(const Value *value) {
    return value_is_constant(value) || value->origin.kind == ORIGIN_BYTES ||
           (value->operation.kind == OPERATION_GIVEN && value->range.low);
}

static void add_value(Finder *finder, ValueId id) {
    const Value *value = &finder->graph->values.items[id];
    if (is_fixed_outright(value)) {
        fix(finder, id);
    } else if (value->operation.kind == OPERATION_MERGE) {
        add_dependence(finder, id, choosing_branch(finder->graph, value));
    } else if (value->operation.kind != OPERATION_LOAD) {
        for (unsigned i = 0; i < value->operation.source_count; i++)
            add_dependence(finder, id, value->sources[i]);
    }
    if (value->operation.kind == OPERATION_MERGE)
        finder->values[id].block = value->place;
}

Fixity *fixed_values(Arena *arena, const ValueGraph *graph) {
    Finder finder = {arena, graph, .values = ARENA_ARRAY(arena, Fixity, graph->values.count)};
    for (ValueId id = 0; id < graph->values.count; id++)
        add_value(&finder, id);
    for_each_item (input, &graph->inputs)
        add_dependence(&finder, input->merge, input->source);
    for (uint32_t block = 0; block < graph->flow.block_count; block++)
        for (ValueId id = graph->block_values[block].first; id < graph->block_values[block].end; id++)
            finder.values[id].block = block;
    while (finder.newly_fixed.count) {
        ValueId id = finder.newly_fixed.items[--finder.newly_fixed.count];
        for (const Dependence *use = finder.values[id].users; use; use = use->next_user)
            if (!--finder.values[use->user].loose_sources)
                fix(&finder, use->user);
    }
    return finder.values;
}
