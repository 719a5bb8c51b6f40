#include "check/gates/operand_forms.h"

#include "tree/constant.h"
#include "tree/declaration.h"

Statement *place_declaration(BodyPlace *place, const Operand *identifier) {
    if (!operand_is_identifier(identifier))
        return NULL;
    if (!place->walker)
        place->walker = scope_walker_new(place->scan->arena, place->scan->module);
    if (place->entered != place->function) {
        scope_enter(place->walker, place->function);
        place->entered = place->function;
        place->unwalked = place->function->body.items;
    }
    while (place->unwalked <= place->statement)
        scope_step(place->walker, place->unwalked++);
    return scope_find(place->walker, identifier).statement;
}

/* 0 if it is no register. */
static unsigned register_bits(BodyPlace *place, const Operand *operand) {
    const Statement *declaration = place_declaration(place, operand);
    if (!declaration || declaration->kind != STATEMENT_DECLARATION || declaration->name != DIRECTIVE_REG)
        return 0;
    return declaration_read(declaration).bits;
}

static unsigned count_scalars(const Statement *statement) {
    unsigned count = 0;
    for_each_operand (operand, statement)
        count += operand->kind != OPERAND_VECTOR;
    return count - statement->guarded;
}

static bool names_object_of_module(BodyPlace *place, const Operand *operand, FormKind kind) {
    if (operand->kind != OPERAND_NAME)
        return false;
    const Symbol *function = symbols_find(place->scan->symbols, operand->value);
    bool named = kind == FORM_OPAQUE ? place->scan->is_opaque[operand->value]
                                     : function && function->is_kernel == (kind == FORM_KERNEL);
    return named && !place_declaration(place, operand);
}

static bool is_sampled_handle(BodyPlace *place, const Operand *operand) {
    return operand->kind == OPERAND_ADDRESS && operand->value >= 3 && operand_is_identifier(operand + 1) &&
           operand_is_identifier(operand + 2) &&
           (register_bits(place, operand + 1) || register_bits(place, operand + 2));
}

static bool names_result(BodyPlace *place, const Operand *operand) {
    const StatementList *results = &place->function->results;
    const Statement *declaration = results->count ? place_declaration(place, operand) : NULL;
    return declaration && declaration >= results->items && declaration < results->items + results->count &&
           declaration->name == DIRECTIVE_PARAM;
}

bool place_has_form(BodyPlace *place, OperandForm form) {
    const Module *module = place->scan->module;
    const Operand *operand = statement_operand(place->statement, form.operand);
    uint64_t value;
    if (!operand)
        return form.kind == FORM_ANY;
    switch ((FormKind)form.kind) {
    case FORM_ANY:
    case FORM_PRESENT:
        return true;
    case FORM_SCALAR:
        return count_scalars(place->statement) > form.operand;
    case FORM_SINK:
        return operand->kind == OPERAND_NAME && text_is(operand_text(module, operand), "_");
    case FORM_PAIR:
        return operand->kind == OPERAND_OR;
    case FORM_BITS:
        return register_bits(place, operand + (operand->kind == OPERAND_NOT)) == form.value;
    case FORM_AT_LEAST:
        return operand_integer(module, operand, &value) && value >= form.value;
    case FORM_HANDLE:
        return operand->kind == OPERAND_ADDRESS && operand->value && register_bits(place, operand + 1);
    case FORM_SAMPLED_HANDLE:
        return is_sampled_handle(place, operand);
    case FORM_RESULT:
        return names_result(place, operand);
    case FORM_OPAQUE:
    case FORM_FUNCTION:
    case FORM_KERNEL:
        return names_object_of_module(place, operand, form.kind);
    }
    return false;
}
