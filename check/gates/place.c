#include "check/gates/place.h"

#include "tree/declaration.h"

Statement *place_declaration(BodyPlace *place, const Operand *identifier) {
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

static Declared declared_by(const Function *function, const Statement *statement) {
    if (statement->kind != STATEMENT_DECLARATION)
        return (Declared){.kind = DECLARED_LABEL};
    Declaration declaration = declaration_read(statement);
    const StatementList *results = &function->results;
    bool is_result =
        results->count && statement >= results->items && statement < results->items + results->count;
    return (Declared){.kind = statement->name == DIRECTIVE_REG ? DECLARED_REGISTER : DECLARED_VARIABLE,
                      .place = is_result ? PLACE_RESULT : PLACE_MODULE,
                      .space = (uint8_t)statement->name,
                      .type = declaration.type < DIRECTIVE_COUNT ? (uint8_t)declaration.type : 0,
                      .bits = (uint8_t)declaration.bits,
                      .lanes = (uint8_t)declaration.lanes,
                      .is_array = statement->name != DIRECTIVE_REG};
}

static Declared declared_as(BodyPlace *place, const Operand *name) {
    const FeatureScan *scan = place->scan;
    if (text_is(operand_text(scan->module, name), "_"))
        return (Declared){.kind = DECLARED_SINK};
    const Statement *statement = place_declaration(place, name);
    if (statement)
        return declared_by(place->function, statement);
    if (name->kind != OPERAND_NAME)
        return (Declared){.kind = DECLARED_UNKNOWN};
    const Symbol *function = symbols_find(scan->symbols, name->value);
    if (function)
        return (Declared){.kind = function->is_kernel ? DECLARED_KERNEL : DECLARED_FUNCTION};
    statement = scan->variables[name->value];
    if (statement)
        return declared_by(place->function, statement);
    return (Declared){.kind = name_facts(scan->module, name->value)->special ? DECLARED_SPECIAL
                                                                             : DECLARED_UNKNOWN};
}

Resolved place_resolve(BodyPlace *place) {
    const Statement *statement = place->statement;
    place->names.count = place->by_node.count = 0;
    VECTOR_RESERVE(place->scan->arena, &place->names, statement->node_count);
    for_each_node (node, statement) {
        Declared *declared = operand_is_identifier(node) ? &place->names.items[place->names.count++] : NULL;
        if (declared)
            *declared = declared_as(place, node);
        VECTOR_PUSH(place->scan->arena, &place->by_node, declared);
    }
    return (Resolved){statement, place->function, place->by_node.items};
}
