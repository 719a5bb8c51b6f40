/* What a name means where it is used. */
#include "check/symbols/verifier.h"

const Declared *resolve_use(Verifier *verifier, const Statement *statement, const Operand *identifier) {
    static const Declared unknown = {.kind = DECLARED_UNKNOWN}, special = {.kind = DECLARED_SPECIAL},
                          sink = {.kind = DECLARED_SINK}, label = {.kind = DECLARED_LABEL};
    const Module *module = verifier->module;
    const Entry *entry = table_find(verifier->table, identifier);
    if (entry)
        return &entry->declared;
    if (identifier->value && name_facts(module, identifier->value)->special)
        return &special;
    if (text_is(operand_text(module, identifier), "_"))
        return &sink;
    return statement_role(module, statement) == ROLE_BRANCH && identifier->kind == OPERAND_NAME ? &label
                                                                                                : &unknown;
}
