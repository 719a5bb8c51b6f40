/* The heads of functions, and whether those of one name agree. */
#include "check/symbols/verifier.h"
#include "isa/supplied.h"

void check_parameter(Verifier *verifier, const Function *function, const Statement *parameter,
                     const Variable *variable) {
    const StatementList *results = &function->results;
    const Operand *name = variable->declarator.name;
    bool is_result = results->count && parameter >= results->items && parameter <= &VECTOR_LAST(results);
    check_qualifiers(verifier, parameter, function);
    check_variable(verifier, variable, variable->declaration.declarators, function);
    if (variable_is_unsized(variable) &&
        (is_result || function->kind == FUNCTION_KERNEL || parameter != &VECTOR_LAST(&function->parameters)))
        refuse(verifier, name->span,
               "'%.*s' needs a size above 0; only the last parameter of a device function may lack one",
               LEAF_ARG(verifier, name));
    if (is_result && results->count > 1 && variable->space == DIRECTIVE_PARAM)
        doubt(verifier, name->span,
              "'%.*s' is one of several results, so it must be in .reg; or return one array",
              LEAF_ARG(verifier, name));
}

static void check_parameters(Verifier *verifier, const Function *function, const StatementList *list) {
    for_each_statement (parameter, list) {
        Variable variable = variable_of_parameter(verifier->module, parameter);
        check_parameter(verifier, function, parameter, &variable);
    }
}

static void check_head(Verifier *verifier, const Function *function) {
    const Operand *head = function->head.operands;
    /* A definition's are checked as they are declared. */
    if (!function->has_body) {
        check_parameters(verifier, function, &function->results);
        check_parameters(verifier, function, &function->parameters);
    }
    for_each_statement (directive, &function->directives)
        check_directive(verifier, directive, false);
    if (function->kind == FUNCTION_PROTOTYPE)
        return;
    if (function->kind == FUNCTION_KERNEL && function->has_result_list)
        refuse(verifier, function->name_span, "a kernel has no results; give it a pointer to write through");
    if (function->linkage == DIRECTIVE_COMMON)
        refuse(verifier, head->span, "only a variable can be .common; a function can be .weak");
    else if (function->linkage && head[1].kind == OPERAND_QUALIFIER &&
             directive_shape(head[1].value) == SHAPE_LINKAGE)
        refuse(verifier, head[1].span, "a function has one linkage; remove one");
    else if (function->linkage == DIRECTIVE_EXTERN && function->has_body)
        refuse(verifier, head->span, "a function with a body cannot be .extern; make it .visible");
    if (name_facts(verifier->module, function->name)->special)
        refuse(verifier, function->name_span, "'%.*s' is a special register; choose another name",
               NAME_ARG(verifier, function->name));
}

static const char *storage_text(Verifier *verifier, const Variable *variable) {
    return arena_format(verifier->arena, "%s .align %llu %s", directive_spelling(variable->space),
                        (unsigned long long)variable->alignment,
                        variable_type_text(verifier->arena, verifier->module, variable));
}

/* How the second list differs from the first, or NULL. */
static const char *difference_of_lists(Verifier *verifier, const StatementList *first,
                                       const StatementList *second, const char *noun) {
    if (first->count != second->count)
        return arena_format(verifier->arena, "it has %u %s%s, not %u", second->count, noun,
                            second->count == 1 ? "" : "s", first->count);
    for (uint32_t i = 0; i < first->count; i++) {
        Variable a = variable_of_parameter(verifier->module, &first->items[i]),
                 b = variable_of_parameter(verifier->module, &second->items[i]);
        if (!variables_are_alike(&a, &b) || a.space != b.space || a.alignment != b.alignment)
            return arena_format(verifier->arena, "its %s '%.*s' is %s, not %s", noun,
                                LEAF_ARG(verifier, b.declarator.name), storage_text(verifier, &b),
                                storage_text(verifier, &a));
    }
    return NULL;
}

static const char *difference(Verifier *verifier, const Function *first, const Function *second) {
    const char *found = difference_of_lists(verifier, &first->results, &second->results, "result");
    return found ? found
                 : difference_of_lists(verifier, &first->parameters, &second->parameters, "parameter");
}

/* A later mention may leave out .visible and .weak. */
static const char *conflict(Verifier *verifier, const Entry *first, const Function *second) {
    const Function *earlier = first->statement->function;
    if (earlier->kind != second->kind)
        return "one is a kernel, and the other a device function";
    if (first->linkage != second->linkage && (second->linkage || first->linkage == DIRECTIVE_EXTERN))
        return arena_format(verifier->arena, "it is %s, not %s",
                            second->linkage ? directive_spelling(second->linkage) : "private to the module",
                            first->linkage ? directive_spelling(first->linkage) : "private to the module");
    return difference(verifier, earlier, second);
}

static void redeclare(Verifier *verifier, Entry *first, const Statement *statement) {
    const Function *function = statement->function;
    bool was_defined = first->statement->function->has_body;
    const char *fault = was_defined ? NULL : conflict(verifier, first, function);
    Diagnostic *diagnostic = NULL;
    if (was_defined && function->has_body)
        diagnostic = refuse(verifier, function->name_span, "'%.*s' is defined twice; rename or remove one",
                            NAME_ARG(verifier, function->name));
    else if (was_defined)
        diagnostic = refuse(verifier, function->name_span,
                            "'%.*s' is declared after its definition; remove this, or move it up",
                            NAME_ARG(verifier, function->name));
    else if (fault)
        diagnostic =
            refuse(verifier, function->name_span, "'%.*s' does not agree with its earlier declaration: %s",
                   NAME_ARG(verifier, function->name), fault);
    explain(verifier, diagnostic, first->declared.span, "the first is here");
    if (function->has_body && !was_defined) {
        first->statement = statement;
        first->declared.span = function->name_span;
    }
}

/* A function is the module's, even if a body declares it. */
void declare_function(Verifier *verifier, const Statement *statement) {
    const Function *function = statement->function;
    check_head(verifier, function);
    if (function->kind == FUNCTION_PROTOTYPE)
        return;
    Meanings *meanings = table_meanings(verifier->table, function->name);
    if (meanings->function) {
        redeclare(verifier, meanings->function, statement);
        return;
    }
    const Entry *rival = meanings->plain;
    if (rival && rival->declarator)
        refuse_repeat(verifier, name_text(verifier->module, function->name), function->name_span,
                      rival->declared.span);
    Entry entry = {{.kind = function->kind == FUNCTION_KERNEL ? DECLARED_KERNEL : DECLARED_FUNCTION,
                    .span = function->name_span},
                   statement,
                   .name = function->name,
                   .linkage = function->linkage};
    meanings->function = arena_copy(verifier->arena, &entry, sizeof entry);
}

static Entry *resolve_function(Verifier *verifier, const Operand *name) {
    Entry *entry = resolve_entry(verifier, name);
    if (!entry || entry->statement->kind == STATEMENT_FUNCTION)
        return entry;
    if (entry->declared.kind != DECLARED_UNKNOWN)
        refuse(verifier, name->span, ".alias joins two functions, and '%.*s' is %s", LEAF_ARG(verifier, name),
               describe_declared(verifier, &entry->declared));
    return NULL;
}

/* check/placement.c has the rules on what kind of function each must be. */
void check_alias(Verifier *verifier, const Statement *directive) {
    Entry *alias = resolve_function(verifier, directive->operands),
          *target = resolve_function(verifier, directive->operands + 1);
    if (!alias)
        return;
    const char *fault = alias->is_alias ? "it is an alias already"
                        : target
                            ? difference(verifier, target->statement->function, alias->statement->function)
                            : NULL;
    alias->is_alias = true;
    if (fault)
        refuse(verifier, directive->span, "'%.*s' cannot stand for '%.*s': %s",
               LEAF_ARG(verifier, directive->operands), LEAF_ARG(verifier, directive->operands + 1), fault);
}

void check_functions_are_defined(Verifier *verifier) {
    for_each_item (item, &verifier->module->functions) {
        const Function *function = *item;
        if (function->has_body || function->kind == FUNCTION_PROTOTYPE)
            continue;
        const Entry *entry = table_meanings(verifier->table, function->name)->function;
        if (entry && entry->statement->function == function && entry->linkage != DIRECTIVE_EXTERN &&
            !entry->is_alias && !name_is_supplied(name_text(verifier->module, function->name)))
            refuse(verifier, function->name_span,
                   "'%.*s' is declared but never defined; give it a body, or make it .extern",
                   NAME_ARG(verifier, function->name));
    }
}
