#include "ir/values.h"

Analyser analyser_new(Arena *arena, Module *module) {
    return (Analyser){module, arena, arena_child(arena), .walker = scope_walker_new(arena, module)};
}

Operation analyser_decode(Analyser *analyser, NameId opcode) {
    size_t known = analyser->operations.count;
    if (opcode >= known) {
        VECTOR_RESERVE(analyser->arena, &analyser->operations, opcode + 1 - known);
        memset(analyser->operations.items + known, 0, (opcode + 1 - known) * sizeof(Operation));
        analyser->operations.count = opcode + 1;
    }
    return analyser->operations.items[opcode] = operation_decode(name_text(analyser->module, opcode));
}

unsigned widest_division(Analyser *analyser, const Function *function) {
    unsigned widest = 0;
    for_each_statement (statement, &function->body) {
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        Operation operation = analyser_operation(analyser, statement);
        if (operation_divides(operation) && operation.bits > widest)
            widest = operation.bits;
    }
    return widest;
}

const ValueGraph *values_analyse(Analyser *analyser, Function *function, Premises premises) {
    Arena *arena = analyser->function_arena;
    arena_reset(arena);
    ValueGraph *graph = ARENA_NEW(arena, ValueGraph);
    graph->flow = control_flow_build(arena, analyser->module, analyser->walker, function);
    if (graph->flow.obscure)
        return graph;
    values_read(graph, analyser, function, premises);
    values_link(graph, arena);
    values_solve(graph, arena);
    return graph;
}
