/* Sparse conditional propagation (Wegman and Zadeck), of ranges. A range starts empty and only grows,
 * and a merge hears only from edges that can be taken. Then the reach of the facts is traced. */
#include "ir/values_solve.h"

/* After growing this often a range becomes full, so each value is visited a bounded number of times.
 * A loop's counter gives up first, which leaves what masks it the time to settle. */
enum { MAX_MERGE_GROWTHS = 2, MAX_GROWTHS = 8 };

typedef struct Use {
    Value *user;
    const Edge *edge; /* by which a merge takes it in */
    struct Use *next;
} Use;

typedef struct {
    const Value *branch; /* the guard of the bra that ends it, if there is one */
    bool is_live;
    bool is_cut_off; /* it is dead, and follows a branch that a folded value decided */
} BlockState;

typedef struct {
    ValueGraph *graph;
    Arena *arena;
    Use **uses;
    BlockState *blocks;
    bool *edge_is_live;
    /* A ring of the values that changed, with room for all. */
    Value **changed;
    size_t next_changed, changed_count;
    VECTOR(const Edge *) edges;
} Solver;

typedef struct {
    Range range;
    Origin origin;
    bool is_narrow;
} Knowledge;

static void enqueue(Solver *solver, Value *value) {
    if (value->is_queued)
        return;
    value->is_queued = true;
    size_t slot = solver->next_changed + solver->changed_count++, size = solver->graph->values.count;
    solver->changed[slot < size ? slot : slot - size] = value;
}

static Value *dequeue(Solver *solver) {
    Value *value = solver->changed[solver->next_changed++];
    if (solver->next_changed == solver->graph->values.count)
        solver->next_changed = 0;
    solver->changed_count--;
    value->is_queued = false;
    return value;
}

static const Use *uses_of(const Solver *solver, const Value *value) {
    return solver->uses[value - solver->graph->values.items];
}

static void add_use(Solver *solver, ValueId source, Value *user, const Edge *edge) {
    const Value *used = &solver->graph->values.items[source];
    if (used->operation.kind == OPERATION_GIVEN && !used->reach)
        return; /* it never has news */
    Use *use = arena_alloc(solver->arena, sizeof *use);
    *use = (Use){user, edge, solver->uses[source]};
    solver->uses[source] = use;
}

static bool grow(Value *value, Knowledge news) {
    news.is_narrow |= news.range.high <= INT32_MAX;
    if (value->is_set) {
        news.range = range_union(news.range, value->range);
        if (!origin_equals(news.origin, value->origin))
            news.origin = (Origin){0};
        news.is_narrow &= value->is_narrow;
        bool is_wider = !range_equals(news.range, value->range);
        if (!is_wider && news.origin.kind == value->origin.kind && news.is_narrow == value->is_narrow)
            return false;
        if (is_wider &&
            ++value->growths > (value->operation.kind == OPERATION_MERGE ? MAX_MERGE_GROWTHS : MAX_GROWTHS))
            news.range = range_full(value->bits);
    }
    value->range = news.range;
    value->origin = news.origin;
    value->is_narrow = news.is_narrow;
    value->is_set = true;
    return true;
}

static void merge_in(Solver *solver, Value *merge, const Value *source) {
    if (source->is_set && grow(merge, (Knowledge){range_truncate(source->range, merge->bits), source->origin,
                                                  source->is_narrow}))
        enqueue(solver, merge);
}

static bool stays_narrow(const ValueGraph *graph, const Value *value, const Range *ranges) {
    Operation operation = value->operation;
    bool first_is_narrow = value_source(graph, value, 0)->is_narrow;
    switch (operation.kind) {
    case OPERATION_CONVERT:
    case OPERATION_LOAD:
        return operation.is_signed && operation.result_signed && operation.bits <= 32;
    case OPERATION_MOVE:
        return first_is_narrow;
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return first_is_narrow && operation.is_signed && ranges[1].low && ranges[1].high <= INT64_MAX;
    default:
        return false;
    }
}

static bool evaluate(const ValueGraph *graph, Value *value) {
    Operation operation = value->operation;
    Range ranges[MAX_SOURCES] = {0};
    Origin origins[MAX_SOURCES] = {0};
    bool has_origin = false;
    for (unsigned i = 0; i < operation.source_count; i++) {
        const Value *source = value_source(graph, value, i);
        if (!source->is_set)
            return false;
        ranges[i] = range_truncate(source->range, operation_source_bits(operation, i));
        origins[i] = source->origin;
        has_origin |= source->origin.kind != ORIGIN_NONE;
    }
    Knowledge news = {.range = operation.kind == OPERATION_BRANCH
                                   ? ranges[0]
                                   : range_compute(operation, ranges, value->bits)};
    if (has_origin)
        news.origin =
            origin_compute(operation, ranges, origins, value->bits, graph->premises.facts, &news.range);
    news.is_narrow = value->bits == 64 && stays_narrow(graph, value, ranges);
    return grow(value, news);
}

static void open_edges(Solver *solver, const Block *block) {
    const Value *branch = solver->blocks[block->index].branch;
    if (!solver->blocks[block->index].is_live || (branch && !branch->is_set))
        return;
    for_each_edge_out (edge, block) {
        bool is_barred = branch && (edge->falls_through ? branch->range.low : !branch->range.high);
        if (is_barred || solver->edge_is_live[edge->index])
            continue;
        solver->edge_is_live[edge->index] = true;
        VECTOR_PUSH(solver->arena, &solver->edges, edge);
    }
}

static void take_edge(Solver *solver, const Edge *edge) {
    const ValueGraph *graph = solver->graph;
    for (uint32_t i = graph->edge_inputs[edge->index].first; i < graph->edge_inputs[edge->index].end; i++)
        merge_in(solver, &graph->values.items[graph->inputs.items[i].merge],
                 &graph->values.items[graph->inputs.items[i].source]);
    if (solver->blocks[edge->to->index].is_live)
        return;
    solver->blocks[edge->to->index].is_live = true;
    open_edges(solver, edge->to);
}

static void tell_users(Solver *solver, const Value *value) {
    if (value->operation.kind == OPERATION_BRANCH)
        open_edges(solver, &solver->graph->flow.blocks[value->place]);
    for (const Use *use = uses_of(solver, value); use; use = use->next) {
        if (!use->edge && evaluate(solver->graph, use->user))
            enqueue(solver, use->user);
        else if (use->edge && solver->edge_is_live[use->edge->index])
            merge_in(solver, use->user, value);
    }
}

/* Works out what straight code gives. A value is queued only if an earlier one waits for it. */
static void start(Solver *solver) {
    ValueGraph *graph = solver->graph;
    for_each_item (value, &graph->values) {
        unsigned count = value->operation.source_count;
        for (unsigned i = 0; i < count; i++)
            add_use(solver, value->sources[i], value, NULL);
        if (count && evaluate(graph, value) && uses_of(solver, value))
            enqueue(solver, value);
        if (value->operation.kind == OPERATION_BRANCH)
            solver->blocks[value->place].branch = value;
    }
    for (uint32_t block = 0; block < graph->flow.block_count; block++)
        for_each_edge_out (edge, &graph->flow.blocks[block])
            for (uint32_t i = graph->edge_inputs[edge->index].first; i < graph->edge_inputs[edge->index].end;
                 i++)
                add_use(solver, graph->inputs.items[i].source,
                        &graph->values.items[graph->inputs.items[i].merge], edge);
    solver->blocks[0].is_live = true;
    open_edges(solver, graph->flow.blocks);
}

static void extend_reach(Solver *solver, Value *value, unsigned from) {
    if (!value->is_set || range_equals(value->range, range_full(value->bits)))
        return;
    unsigned reach = value->reach | REACH_BOUNDED | (value_is_constant(value) ? from & REACH_FOLDED : 0);
    if (reach != value->reach)
        enqueue(solver, value);
    value->reach = (uint8_t)reach;
}

static void queue_dead_edges(Solver *solver, const Block *block) {
    for_each_edge_out (edge, block)
        if (!solver->edge_is_live[edge->index])
            VECTOR_PUSH(solver->arena, &solver->edges, edge);
}

/* A branch that a folded value decides also decides the merges where its dead side comes back. */
static void reach_past_branch(Solver *solver, const Block *block) {
    const ValueGraph *graph = solver->graph;
    queue_dead_edges(solver, block);
    while (solver->edges.count) {
        const Edge *edge = solver->edges.items[--solver->edges.count];
        for (uint32_t i = graph->edge_inputs[edge->index].first; i < graph->edge_inputs[edge->index].end; i++)
            extend_reach(solver, &graph->values.items[graph->inputs.items[i].merge], REACH_FOLDED);
        BlockState *next = &solver->blocks[edge->to->index];
        if (!next->is_live && !next->is_cut_off) {
            next->is_cut_off = true;
            queue_dead_edges(solver, edge->to);
        }
    }
}

static bool depends_on(const Solver *solver, const Use *use, const Value *source) {
    if (use->edge)
        return solver->edge_is_live[use->edge->index];
    if (use->user->operation.kind != OPERATION_SELECT)
        return true;
    const Value *choice = value_source(solver->graph, use->user, 2);
    if (!value_is_constant(choice))
        return true;
    return source == choice || source == value_source(solver->graph, use->user, !choice->range.low);
}

static void trace_reach(Solver *solver) {
    for_each_item (value, &solver->graph->values)
        if (value->reach)
            enqueue(solver, value);
    while (solver->changed_count) {
        const Value *value = dequeue(solver);
        if (value->operation.kind == OPERATION_BRANCH && value->reach & REACH_FOLDED &&
            solver->blocks[value->place].is_live)
            reach_past_branch(solver, &solver->graph->flow.blocks[value->place]);
        for (const Use *use = uses_of(solver, value); use; use = use->next)
            if (depends_on(solver, use, value))
                extend_reach(solver, use->user, value->reach);
    }
}

static void reach_all(const Solver *solver) {
    const ValueGraph *graph = solver->graph;
    for (uint32_t block = 0; block < graph->flow.block_count; block++)
        for (ValueId id = graph->block_values[block].first; id < graph->block_values[block].end; id++)
            graph->values.items[id].is_dead = !solver->blocks[block].is_live;
    for_each_item (value, &graph->values)
        value->reach = REACH_BOUNDED | (value_is_constant(value) ? REACH_FOLDED : 0);
}

void values_solve(ValueGraph *graph, Arena *arena) {
    Solver solver = {
        graph,
        arena,
        .uses = ARENA_ARRAY(arena, Use *, graph->values.count),
        .blocks = ARENA_ARRAY(arena, BlockState, graph->flow.block_count),
        .edge_is_live = ARENA_ARRAY(arena, bool, graph->flow.edge_count),
        .changed = arena_alloc(arena, graph->values.count * sizeof(Value *)),
    };
    start(&solver);
    while (solver.edges.count || solver.changed_count) {
        if (solver.edges.count)
            take_edge(&solver, solver.edges.items[--solver.edges.count]);
        else
            tell_users(&solver, dequeue(&solver));
    }
    if (graph->premises.reaches_all)
        reach_all(&solver);
    else
        trace_reach(&solver);
}
