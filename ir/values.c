#include "ir/values.h"

#include "ir/values_link.h"
#include "ir/values_read.h"
#include "ir/values_solve.h"

const ValueGraph *values_analyse(Analyser *analyser, Function *function, Premises premises) {
    Arena *arena = analyser->function_arena;
    arena_reset(arena);
    ValueGraph *graph = ARENA_NEW(arena, ValueGraph);
    graph->premises = premises;
    graph->flow = control_flow_build(arena, analyser->module, analyser->walker, function);
    if (graph->flow.obscure)
        return graph;
    graph->dominators = dominators_find(arena, &graph->flow);
    values_read(graph, analyser, function);
    values_link(graph, arena);
    values_solve(graph, arena);
    return graph;
}
