/* Puts variables and labels into the table, and finds those that are declared twice. */
#include "check/symbols/verifier.h"
#include "tree/scope.h"

void refuse_repeat(Verifier *verifier, Text name, Span span, Span first) {
    explain(
        verifier,
        refuse(verifier, span, "'%.*s' is declared twice in one scope; rename or remove one", TEXT_ARG(name)),
        first, "the first is here");
}

static bool is_guessed(const Entry *entry) {
    return entry->statement->kind == STATEMENT_UNKNOWN;
}

/* A name such as a1 that a new range a<4> would declare again. The search is short, to keep it linear. */
static Entry *find_within_range(Verifier *verifier, const Entry *range) {
    enum { LONGEST_SEARCH = 256 };
    Text stem = name_text(verifier->module, range->name);
    Entry *entry = verifier->table->last;
    for (int i = 0; entry && entry->depth == verifier->table->depth && i < LONGEST_SEARCH;
         i++, entry = entry->previous) {
        Text name = name_text(verifier->module, entry->name);
        if (!entry->is_range && entry->declarator && name.length > stem.length &&
            name.data[0] == stem.data[0] && text_equals(scope_range_stem(name), stem) &&
            scope_range_number(name) < range->count &&
            (name.data[stem.length] != '0' || name.length == stem.length + 1))
            return entry;
    }
    return NULL;
}

static Entry *find_in_scope(Verifier *verifier, const Entry *entry) {
    SymbolTable *table = verifier->table;
    Entry *found =
        entry->is_range ? table_meanings(table, entry->name)->range : table_find_name(table, entry->name);
    if (found && found->depth == table->depth && !is_guessed(found))
        return found;
    return entry->is_range ? find_within_range(verifier, entry) : NULL;
}

/* Beside one definition, a variable of the module may have any number of .extern declarations. */
static void check_redeclaration(Verifier *verifier, const Entry *first, const Entry *second) {
    Module *module = verifier->module;
    Span span = second->declared.span;
    Text name = name_text(module, second->is_range && !first->is_range ? first->name : second->name);
    if (!first->declarator || (declaration_read(first->statement).linkage != DIRECTIVE_EXTERN &&
                               declaration_read(second->statement).linkage != DIRECTIVE_EXTERN)) {
        refuse_repeat(verifier, name, span, first->declared.span);
        return;
    }
    Variable old = variable_read(module, first->statement, first->declarator),
             new = variable_read(module, second->statement, second->declarator);
    if (variable_is_unsized(&old) || variable_is_unsized(&new))
        old.bytes = new.bytes = 0;
    Diagnostic *error = NULL;
    if (!variables_are_alike(&old, &new))
        error = refuse(verifier, span, "'%.*s' is %s here, and was declared %s; make the two agree",
                       TEXT_ARG(name), variable_type_text(verifier->arena, module, &new),
                       variable_type_text(verifier->arena, module, &old));
    else if (!new.declaration.linkage)
        error = refuse(verifier, span,
                       "'%.*s' was declared .extern, so its definition must be .visible, .weak or .common",
                       TEXT_ARG(name));
    explain(verifier, error, first->declared.span, "the first is here");
}

static bool has_unified_attribute(const Verifier *verifier, const Statement *statement, const Operand *end) {
    for (const Operand *node = statement->operands; node < end; node++)
        if (node->kind == OPERAND_QUALIFIER && node->value >= DIRECTIVE_COUNT &&
            text_is(operand_text(verifier->module, node), ".unified"))
            return true;
    return false;
}

static Declared declared_as(const Verifier *verifier, const Statement *statement, const Variable *variable,
                            DeclaredPlace place) {
    Span span = variable->declarator.name->span;
    if (directive_shape(variable->declaration.type) != SHAPE_TYPE)
        return (Declared){.span = span};
    return (Declared){.kind = variable->space == DIRECTIVE_REG ? DECLARED_REGISTER : DECLARED_VARIABLE,
                      .place = place,
                      .space = (uint8_t)variable->space,
                      .type = (uint8_t)variable->declaration.type,
                      .bits = (uint8_t)variable->declaration.bits,
                      .lanes = (uint8_t)variable->declaration.lanes,
                      .is_array = variable->declarator.is_array,
                      .is_unified =
                          has_unified_attribute(verifier, statement, variable->declaration.declarators),
                      .span = span};
}

static void declare_variable(Verifier *verifier, const Statement *statement, const Operand *declarator,
                             const Variable *variable, DeclaredPlace place) {
    Entry entry = {declared_as(verifier, statement, variable, place),
                   statement,
                   declarator,
                   operand_name(verifier->module, variable->declarator.name),
                   (uint32_t)variable->declarator.count,
                   .is_range = variable->declarator.is_range};
    bool is_extern = variable->declaration.linkage == DIRECTIVE_EXTERN;
    Entry *first = find_in_scope(verifier, &entry);
    if (first)
        check_redeclaration(verifier, first, &entry);
    /* One entry for both keeps look-ups within the depth of the braces. */
    bool joins = first && first->is_range && entry.is_range;
    if (joins && entry.count > first->count)
        first->count = entry.count;
    if (joins || (first && is_extern))
        return;
    Entry *added = table_declare(verifier->table, &entry);
    note_use(verifier, added);
    if (variable->space == DIRECTIVE_CONST && !is_extern && !first)
        VECTOR_PUSH(verifier->arena, &verifier->constants, (Holding){statement, declarator});
}

void declare_variables(Verifier *verifier, const Statement *statement) {
    check_qualifiers(verifier, statement, NULL);
    for_each_declarator(declarator, statement) {
        Variable variable = variable_read(verifier->module, statement, declarator);
        check_variable(verifier, &variable, declarator, NULL);
        if (variable.declarator.initializer)
            check_initializer(verifier, &variable, declarator);
        declare_variable(verifier, statement, declarator, &variable,
                         verifier->function ? PLACE_BODY : PLACE_MODULE);
    }
}

void declare_parameter(Verifier *verifier, const Statement *parameter, DeclaredPlace place) {
    Variable variable = variable_of_parameter(verifier->module, parameter);
    uint64_t *bytes = &verifier->demands[verifier->function->index].most_parameter_bytes;
    *bytes = add_bytes(*bytes, add_bytes(variable.bytes, variable.alignment));
    check_parameter(verifier, verifier->function, parameter, &variable);
    declare_variable(verifier, parameter, variable.declaration.declarators, &variable, place);
}

static DeclaredKind label_kind(const Statement *label) {
    if (label[1].kind == STATEMENT_FUNCTION && label[1].function->kind == FUNCTION_PROTOTYPE)
        return DECLARED_PROTOTYPE;
    if (statement_is(&label[1], DIRECTIVE_CALLTARGETS))
        return DECLARED_CALL_TARGETS;
    return statement_is(&label[1], DIRECTIVE_BRANCHTARGETS) ? DECLARED_BRANCH_TARGETS : DECLARED_LABEL;
}

void declare_label(Verifier *verifier, const Statement *label) {
    const Entry *first = table_meanings(verifier->table, label->name)->plain;
    if (first && first->depth == verifier->table->depth && !is_guessed(first))
        refuse_repeat(verifier, name_text(verifier->module, label->name), label->span, first->declared.span);
    if (name_facts(verifier->module, label->name)->base != label->name)
        refuse(verifier, label->span, "a label cannot have a dot in it; use '_' or '$'");
    Declared declared = {.kind = label_kind(label), .place = PLACE_BODY, .span = label->span};
    table_declare(verifier->table, &(Entry){declared, label, .name = label->name});
}

/* For all that the tables can tell, it declares each new name in it. */
void declare_unknown(Verifier *verifier, const Statement *directive) {
    Module *module = verifier->module;
    check_unknown_start(verifier, directive);
    for_each_node (node, directive)
        if (!table_find(verifier->table, node))
            table_declare(verifier->table, &(Entry){.statement = directive,
                                                    .name = operand_name(module, node),
                                                    .count = UINT32_MAX,
                                                    .is_range = module->source->text[node->span.end] == '<'});
}
