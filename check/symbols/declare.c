/* Puts what a statement declares into the table. */
#include "check/symbols/verifier.h"
#include "tree/declaration.h"

void declare_variables(Verifier *verifier, const Statement *statement, DeclaredPlace place) {
    Declaration declaration = declaration_read(statement);
    Declared declared = {0};
    if (directive_shape(declaration.type) == SHAPE_TYPE)
        declared =
            (Declared){.kind = statement->name == DIRECTIVE_REG ? DECLARED_REGISTER : DECLARED_VARIABLE,
                       .place = place,
                       .space = (uint8_t)statement->name,
                       .type = (uint8_t)declaration.type,
                       .bits = (uint8_t)declaration.bits,
                       .lanes = (uint8_t)declaration.lanes};
    for_each_declarator(operand, statement) {
        Declarator declarator = declarator_read(verifier->module, operand);
        declared.is_array = declarator.is_array;
        declared.span = declarator.name->span;
        table_declare(verifier->table,
                      &(Entry){declared, statement, operand, operand_name(verifier->module, declarator.name),
                               (uint32_t)declarator.count, .is_range = declarator.is_range});
    }
}

static DeclaredKind label_kind(const Statement *label) {
    if (label[1].kind == STATEMENT_FUNCTION && label[1].function->kind == FUNCTION_PROTOTYPE)
        return DECLARED_PROTOTYPE;
    if (statement_is(&label[1], DIRECTIVE_CALLTARGETS))
        return DECLARED_CALL_TARGETS;
    return statement_is(&label[1], DIRECTIVE_BRANCHTARGETS) ? DECLARED_BRANCH_TARGETS : DECLARED_LABEL;
}

void declare_label(Verifier *verifier, const Statement *label) {
    Declared declared = {.kind = label_kind(label), .place = PLACE_BODY, .span = label->span};
    table_declare(verifier->table, &(Entry){declared, label, .name = label->name});
}

void declare_function(Verifier *verifier, const Statement *statement) {
    const Function *function = statement->function;
    if (function->kind == FUNCTION_PROTOTYPE)
        return;
    Declared declared = {.kind = function->kind == FUNCTION_KERNEL ? DECLARED_KERNEL : DECLARED_FUNCTION,
                         .span = function->name_span};
    table_declare(verifier->table, &(Entry){declared, statement, .name = function->name});
}
