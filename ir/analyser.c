#include "ir/analyser.h"

#include "tree/access.h"

Analyser analyser_new(Arena *arena, Module *module) {
    return (Analyser){module, arena, arena_lodger(arena, arena_spare(arena) / 2),
                      .walker = scope_walker_new(arena, module)};
}

Operation analyser_learn(Analyser *analyser, const Statement *instruction) {
    NameId opcode = instruction->name;
    size_t known = analyser->operations.count;
    if (opcode >= known) {
        VECTOR_RESERVE(analyser->arena, &analyser->operations, opcode + 1 - known);
        memset(analyser->operations.items + known, 0, (opcode + 1 - known) * sizeof(Operation));
        analyser->operations.count = opcode + 1;
    }
    return analyser->operations.items[opcode] =
               operation_of(statement_instruction(analyser->module, instruction));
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
