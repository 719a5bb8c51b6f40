/* What the analyses of one module's functions share, one function after another. */
#ifndef IR_ANALYSER_H
#define IR_ANALYSER_H

#include "ir/operation.h"
#include "tree/scope.h"

typedef struct {
    Module *module;
    Arena *arena, *function_arena;
    ScopeWalker *walker;
    VECTOR(Operation) operations; /* by opcode, worked out when first met */
} Analyser;

Analyser analyser_new(Arena *arena, Module *module);
Operation analyser_learn(Analyser *analyser, const Statement *instruction);

static inline Operation analyser_operation(Analyser *analyser, const Statement *instruction) {
    NameId opcode = instruction->name;
    if (opcode < analyser->operations.count && analyser->operations.items[opcode].kind != OPERATION_NONE)
        return analyser->operations.items[opcode];
    return analyser_learn(analyser, instruction);
}

/* The bits of the function's widest integer div or rem, or 0. */
unsigned widest_division(Analyser *analyser, const Function *function);

#endif
