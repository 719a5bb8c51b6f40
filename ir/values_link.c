/* Merges go at the dominance frontiers (Cytron and others). A register with one write needs none: a read
 * that the write does not dominate sees ANY_VALUE. */
#include "ir/values_link.h"

/* Frontiers and merges can grow as the square of a function. They get this many steps. */
enum { STEPS_PER_ITEM = 16, STEPS_FOR_ANY_FUNCTION = 4096 };

typedef struct Link {
    uint32_t item;
    struct Link *next;
} Link;

typedef struct {
    Link *frontier, *merges;
    uint32_t in_count;
    RegisterId merged, queued; /* the last register for which it was */
    size_t undo_mark;
} BlockState;

typedef struct {
    Link *write_blocks;
    ValueId current;
    bool is_given_up;
} RegisterState;

typedef struct {
    RegisterId target;
    ValueId value;
} Undo;

typedef struct {
    ValueGraph *graph;
    Arena *arena;
    const Dominator *tree;
    BlockState *blocks;
    RegisterState *registers;
    uint32_t *queue;
    VECTOR(Undo) undo;
    size_t steps_left;
} Linker;

static void prepend(Linker *linker, Link **list, uint32_t item) {
    Link *link = arena_alloc(linker->arena, sizeof *link);
    *link = (Link){item, *list};
    *list = link;
}

static bool spend(Linker *linker, size_t steps) {
    linker->graph->is_partial |= steps > linker->steps_left;
    linker->steps_left -= linker->graph->is_partial ? linker->steps_left : steps;
    return !linker->graph->is_partial;
}

static void join_frontiers(Linker *linker, const Dominator *join) {
    uint32_t index = join->block->index;
    for_each_edge_in (edge, join->block) {
        linker->blocks[index].in_count++;
        for (const Dominator *above = &linker->tree[edge->from->index]; above->block && above != join->parent;
             above = above->parent) {
            Link **frontier = &linker->blocks[above->block->index].frontier;
            if ((*frontier && (*frontier)->item == index) || !spend(linker, 1))
                break;
            prepend(linker, frontier, index);
        }
    }
}

static void note_writes(Linker *linker, uint32_t block) {
    const ValueGraph *graph = linker->graph;
    for (ValueId id = graph->block_values[block].first; id < graph->block_values[block].end; id++) {
        RegisterId target = graph->values.items[id].target;
        Link **blocks = &linker->registers[target].write_blocks;
        if (graph->registers.items[target].writes > 1 && graph->registers.items[target].crosses_blocks &&
            (!*blocks || (*blocks)->item != block))
            prepend(linker, blocks, block);
    }
}

static bool add_merge(Linker *linker, uint32_t block, RegisterId target) {
    ValueGraph *graph = linker->graph;
    BlockState *state = &linker->blocks[block];
    if (state->merged == target)
        return spend(linker, 1);
    if (!spend(linker, state->in_count))
        return false;
    state->merged = target;
    prepend(linker, &state->merges, (ValueId)graph->values.count);
    VECTOR_PUSH(linker->arena, &graph->values,
                (Value){.operation = {.kind = OPERATION_MERGE},
                        .target = target,
                        .place = block,
                        .bits = graph->registers.items[target].bits});
    return true;
}

static bool place_merges(Linker *linker, RegisterId target) {
    size_t count = 0;
    for (const Link *write = linker->registers[target].write_blocks; write; write = write->next) {
        linker->blocks[write->item].queued = target;
        linker->queue[count++] = write->item;
    }
    while (count)
        for (const Link *join = linker->blocks[linker->queue[--count]].frontier; join; join = join->next) {
            if (!add_merge(linker, join->item, target))
                return false;
            if (linker->blocks[join->item].queued != target)
                linker->queue[count++] = join->item;
            linker->blocks[join->item].queued = target;
        }
    return !linker->graph->is_partial;
}

static void link_value(Linker *linker, ValueId id) {
    Value *value = &linker->graph->values.items[id];
    for (unsigned i = 0; value->reads_register >> i; i++)
        if (value->reads_register >> i & 1)
            value->sources[i] = linker->registers[value->sources[i]].current;
    value->reads_register = 0;
    RegisterState *target = &linker->registers[value->target];
    if (value->target == NO_REGISTER || target->is_given_up)
        return;
    VECTOR_PUSH(linker->arena, &linker->undo, (Undo){value->target, target->current});
    target->current = id;
}

static void enter_block(Linker *linker, const Block *block) {
    ValueGraph *graph = linker->graph;
    BlockState *state = &linker->blocks[block->index];
    state->undo_mark = linker->undo.count;
    for (const Link *merge = state->merges; merge; merge = merge->next)
        link_value(linker, merge->item);
    for (ValueId id = graph->block_values[block->index].first; id < graph->block_values[block->index].end;
         id++)
        link_value(linker, id);
    for_each_edge_out (edge, block) {
        graph->edge_inputs[edge->index].first = (uint32_t)graph->inputs.count;
        for (const Link *merge = linker->blocks[edge->to->index].merges; merge; merge = merge->next) {
            ValueId source = linker->registers[graph->values.items[merge->item].target].current;
            VECTOR_PUSH(linker->arena, &graph->inputs, (MergeInput){merge->item, source});
        }
        graph->edge_inputs[edge->index].end = (uint32_t)graph->inputs.count;
    }
}

static void leave_block(Linker *linker, const Block *block) {
    for (; linker->undo.count > linker->blocks[block->index].undo_mark; linker->undo.count--)
        /* NOLINTNEXTLINE(*.NullDereference): the count is above the mark, so it is not 0. */
        linker->registers[VECTOR_LAST(&linker->undo).target].current = VECTOR_LAST(&linker->undo).value;
}

static void walk_dominators(Linker *linker) {
    for (const Dominator *node = linker->tree; node;) {
        enter_block(linker, node->block);
        const Dominator *next = node->child;
        for (; node && !next; node = node->parent) {
            leave_block(linker, node->block);
            next = node->sibling;
        }
        node = next;
    }
}

/* What the walk did not come to can never run. */
static void cut_off_unreached(Linker *linker) {
    const ValueGraph *graph = linker->graph;
    for (uint32_t block = 0; block < graph->flow.block_count; block++) {
        if (linker->tree[block].block)
            continue;
        for (ValueId id = graph->block_values[block].first; id < graph->block_values[block].end; id++)
            graph->values.items[id] = (Value){.operation = {.kind = OPERATION_OPAQUE}};
    }
}

void values_link(ValueGraph *graph, Arena *arena) {
    const ControlFlow *flow = &graph->flow;
    Linker linker = {
        graph,
        arena,
        .tree = graph->dominators,
        .blocks = ARENA_ARRAY(arena, BlockState, flow->block_count),
        .registers = ARENA_ARRAY(arena, RegisterState, graph->registers.count),
        .queue = arena_alloc(arena, flow->block_count * sizeof(uint32_t)),
        .steps_left = STEPS_FOR_ANY_FUNCTION + STEPS_PER_ITEM * (graph->values.count + flow->edge_count),
    };
    graph->edge_inputs = ARENA_ARRAY(arena, Run, flow->edge_count);
    cut_off_unreached(&linker);
    for (uint32_t block = 0; block < flow->block_count; block++) {
        if (linker.tree[block].block)
            join_frontiers(&linker, &linker.tree[block]);
        note_writes(&linker, block);
    }
    for (RegisterId target = NO_REGISTER + 1; target < graph->registers.count; target++)
        if (linker.registers[target].write_blocks)
            linker.registers[target].is_given_up = !place_merges(&linker, target);
    walk_dominators(&linker);
}
