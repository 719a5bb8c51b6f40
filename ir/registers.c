#include "ir/registers.h"

#include "ir/operation.h"
#include "tree/constant.h"
#include "tree/declaration.h"

static bool list_holds(const StatementList *list, const Statement *statement) {
    return (uintptr_t)statement - (uintptr_t)list->items < list->count * sizeof *statement;
}

static bool is_followed(const RegisterNames *names, Declaration declaration) {
    NameId type = declaration.type;
    bool is_integer = type >= DIRECTIVE_B8 && type <= DIRECTIVE_S64 && declaration.bits >= 16;
    bool is_float = type == DIRECTIVE_F32 || type == DIRECTIVE_F64;
    return (is_integer || type == DIRECTIVE_PRED || (is_float && names->follows_floats)) &&
           declaration.bits <= 64 && declaration.lanes <= MAX_LANES;
}

static Lanes declare(RegisterNames *names, const Statement *statement) {
    const Function *function = names->function;
    Lanes lanes = {(RegisterId)names->registers->count, .is_declared = statement != NULL};
    if (function->kind == FUNCTION_KERNEL && list_holds(&function->parameters, statement))
        lanes.parameter = 1 + (uint32_t)(statement - function->parameters.items);
    if (!statement || statement->kind != STATEMENT_DECLARATION || statement->name != DIRECTIVE_REG)
        return lanes;
    __auto_type read =
        &names->declarations[(uintptr_t)statement / sizeof *statement % REMEMBERED_DECLARATIONS];
    if (read->statement != statement) {
        Declaration declaration = declaration_read(statement);
        read->statement = statement;
        read->bits = (uint8_t)declaration.bits;
        read->lanes = is_followed(names, declaration) ? (uint8_t)declaration.lanes : 0;
        read->is_float = declaration.type == DIRECTIVE_F32 || declaration.type == DIRECTIVE_F64;
    }
    /* The caller names results and parameters too. */
    Register added = {.named_in = list_holds(&function->body, statement) ? names->block : MANY_BLOCKS,
                      .bits = read->bits,
                      .is_float = read->is_float};
    for (; lanes.count < read->lanes; lanes.count++)
        VECTOR_PUSH(names->arena, names->registers, added);
    return lanes;
}

Lanes lanes_named(RegisterNames *names, const Operand *operand) {
    if (!operand_is_identifier(operand))
        return (Lanes){0};
    Binding binding = scope_find(names->walker, operand);
    while (names->bindings.count <= binding.index)
        VECTOR_PUSH(names->arena, &names->bindings, (Lanes){0});
    if (names->bindings.items[binding.index].first == NO_REGISTER)
        names->bindings.items[binding.index] = declare(names, binding.statement);

    Lanes lanes = names->bindings.items[binding.index];
    for (RegisterId id = lanes.first; id < lanes.first + lanes.count; id++)
        if (names->registers->items[id].named_in != names->block)
            names->registers->items[id].named_in = MANY_BLOCKS;
    if (operand->kind == OPERAND_REGISTER || !lanes.count)
        return lanes;
    int component = name_component(names->module, operand->value);
    if (lanes.count > 1 && component >= 0 && component < lanes.count)
        return (Lanes){lanes.first + (unsigned)component, 1, .is_declared = true};
    lanes.is_part = component != COMPONENT_NONE;
    return lanes;
}
