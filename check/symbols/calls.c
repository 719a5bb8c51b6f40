/* Whether a call fits what it calls:   call (results), callee, (arguments), possible callees; */
#include "check/symbols/verifier.h"

#include <inttypes.h>

typedef struct {
    Verifier *verifier;
    const Resolved *resolved;
    const Operand *results, *callee, *arguments, *possible; /* all but the callee may be NULL */
} CallSite;

static const Operand *take_operand(const Statement *statement, const Operand **next, bool is_list) {
    const Operand *operand = *next;
    if (!operand || operand == statement->operands + statement->node_count ||
        (is_list ? operand->kind != OPERAND_PARENTHESES : !operand_is_identifier(operand)))
        return NULL;
    *next = operand_next(operand);
    return operand;
}

static bool read_call(CallSite *site) {
    const Statement *statement = site->resolved->statement;
    const Operand *next = statement_operand(statement, 0);
    site->results = take_operand(statement, &next, true);
    site->callee = take_operand(statement, &next, false);
    site->arguments = take_operand(statement, &next, true);
    site->possible = take_operand(statement, &next, false);
    bool has_more = next && next < statement->operands + statement->node_count;
    if (site->callee && !has_more)
        return true;
    refuse(site->verifier, has_more ? next->span : statement->span,
           "a call is written 'call (result), function, (arguments);', or through a register with a "
           "prototype's label at the end");
    return false;
}

static bool has_component(const Module *module, const Operand *name) {
    return name->value && name_facts(module, name->value)->base != name->value;
}

/* What keeps an operand from being passed at all, or NULL. */
static const char *fault_of_actual(const CallSite *site, const Operand *actual, bool is_result) {
    if (!operand_is_identifier(actual))
        return constant_kind(actual) ? NULL : "this is none of them";
    const Declared *declared = declared_at(site->resolved, actual);
    if (declared->kind == DECLARED_UNKNOWN || (declared->kind == DECLARED_SINK && is_result))
        return NULL;
    if (declared->space == DIRECTIVE_PARAM && declared->place != PLACE_BODY)
        return "this is the caller's own parameter; load it into a register first";
    if (declared->space != DIRECTIVE_PARAM && declared->space != DIRECTIVE_REG)
        return arena_format(site->verifier->arena, "this is %s", describe_declared(site->verifier, declared));
    return has_component(site->verifier->module, actual)
               ? "this is part of a register; move it into one of its own"
               : NULL;
}

static bool check_actuals(const CallSite *site, const Operand *list, bool is_result) {
    if (!list)
        return true;
    for_each_child (actual, list) {
        const char *fault = fault_of_actual(site, actual, is_result);
        /* ptxas takes this, or crashes. */
        if (is_result && constant_kind(actual))
            warn(site->verifier, DIAGNOSTIC_SYMBOL, actual->span,
                 "a constant cannot hold a result; name a register, or '_' to drop it");
        if (fault) {
            refuse(site->verifier, actual->span, "%s a .param variable of the body, and %s",
                   is_result ? "a result goes to a register or" : "an argument is a register, a constant or",
                   fault);
            return false;
        }
    }
    return true;
}

static TypeClass class_in_call(const Variable *variable) {
    bool is_packed = variable->declaration.lanes > 1 || variable->declaration.type == DIRECTIVE_F16X2;
    return is_packed ? CLASS_BITS : class_of_type(variable->declaration.type);
}

static bool types_fit(const Variable *formal, const Variable *actual) {
    TypeClass wanted = class_in_call(formal), given = class_in_call(actual);
    if (formal->declarator.is_array != actual->declarator.is_array ||
        (wanted == CLASS_PREDICATE) != (given == CLASS_PREDICATE))
        return false;
    return (variable_is_unsized(formal) || formal->bytes == actual->bytes) &&
           (wanted == given || wanted == CLASS_BITS || given == CLASS_BITS);
}

/* What the operand is, if that does not fit the parameter; or NULL. */
static const char *misfit(const CallSite *site, const Variable *formal, const Operand *operand) {
    Verifier *verifier = site->verifier;
    TypeClass wanted = class_in_call(formal);
    if (wanted >= CLASS_OPAQUE)
        return NULL;
    if (!operand_is_identifier(operand)) {
        bool is_float = constant_kind(operand) == CONSTANT_FLOAT;
        bool fits = !formal->declarator.is_array &&
                    (wanted == CLASS_BITS || wanted == (is_float ? CLASS_FLOAT : CLASS_INTEGER));
        return fits ? NULL : is_float ? "a float" : "an integer";
    }
    const Entry *entry = table_find(verifier->table, operand);
    if (!entry || entry->declared.kind == DECLARED_UNKNOWN)
        return NULL;
    Variable actual = variable_read(verifier->module, entry->statement, entry->declarator);
    if (!types_fit(formal, &actual))
        return variable_type_text(verifier->arena, verifier->module, &actual);
    if (formal->alignment != actual.alignment)
        return arena_format(verifier->arena, "aligned to %" PRIu64 " bytes, not %" PRIu64, actual.alignment,
                            formal->alignment);
    return NULL;
}

static bool has_calling_convention(const Module *module) {
    for_each_item (function, &module->functions)
        if ((*function)->results.count > 1)
            return false;
    return module->version >= PTX(3, 0);
}

/* ptxas refuses this in the code that it compiles, which is surely a kernel's. */
static void check_narrow(const CallSite *site, const Variable *formal, const Operand *actual) {
    Verifier *verifier = site->verifier;
    TypeClass class = class_in_call(formal);
    if ((class != CLASS_INTEGER && class != CLASS_PREDICATE) || formal->declaration.bits >= 32 ||
        formal->declarator.is_array || verifier->is_newer || verifier->has_reported_narrow)
        return;
    verifier->has_reported_narrow = true;
    if (has_calling_convention(verifier->module))
        diagnose_as(verifier->rewrite->diagnostics, DIAGNOSTIC_SYMBOL,
                    verifier->function->kind == FUNCTION_KERNEL ? SEVERITY_ERROR : SEVERITY_WARNING,
                    source_locate(verifier->module->source, actual->span),
                    "a call cannot pass or return %s; declare '%.*s' .b32",
                    directive_spelling(formal->declaration.type),
                    LEAF_ARG(verifier, formal->declarator.name));
}

static bool check_count(const CallSite *site, const Function *callee, const StatementList *formals,
                        const Operand *list) {
    Verifier *verifier = site->verifier;
    bool is_result = formals == &callee->results;
    uint32_t count = 0;
    if (list)
        for_each_child (actual, list)
            count++;
    if (count == formals->count)
        return true;
    if (list && count + 1 == formals->count) {
        Variable last = variable_of_parameter(verifier->module, &VECTOR_LAST(formals));
        if (variable_is_unsized(&last))
            return true;
    }
    Diagnostic *error =
        refuse(verifier, (list ? list : site->callee)->span, "'%.*s' %s %u %s%s, and this call has %u",
               NAME_ARG(verifier, callee->name), is_result ? "gives" : "takes", formals->count,
               is_result ? "result" : "argument", formals->count == 1 ? "" : "s", count);
    explain(verifier, error, callee->name_span, "it is declared here");
    return false;
}

static bool check_list(const CallSite *site, const Function *callee, const StatementList *formals,
                       const Operand *list) {
    Verifier *verifier = site->verifier;
    if (!check_count(site, callee, formals, list))
        return false;
    const Operand *actual = list ? list + 1 : NULL;
    for (uint32_t i = 0; actual && actual < operand_next(list); i++, actual = operand_next(actual)) {
        Variable formal = variable_of_parameter(verifier->module, &formals->items[i]);
        const char *found = misfit(site, &formal, actual);
        if (found) {
            Diagnostic *error = refuse(verifier, actual->span, "%s %u of '%.*s' is %s, and this is %s",
                                       formals == &callee->results ? "result" : "parameter", i + 1,
                                       NAME_ARG(verifier, callee->name),
                                       variable_type_text(verifier->arena, verifier->module, &formal), found);
            explain(verifier, error, formals->items[i].span, "it is declared here");
            return false;
        }
        check_narrow(site, &formal, actual);
    }
    return true;
}

static bool check_against(const CallSite *site, const Function *callee) {
    return check_list(site, callee, &callee->results, site->results) &&
           check_list(site, callee, &callee->parameters, site->arguments);
}

/* Of the terms of a .calltargets or of a table, since each call would go over them all. */
enum { MOST_COMPARED = 64 };

static void check_against_members(const CallSite *site, const Operand *first, const Operand *end) {
    for (const Operand *node = first; node < end && node < first + MOST_COMPARED; node++) {
        const Entry *entry =
            node->kind == OPERAND_NAME ? table_meanings(site->verifier->table, node->value)->function : NULL;
        if (entry && !check_against(site, entry->statement->function))
            return;
    }
}

/* A term such as 0xff(f) is one byte of a function's address. */
static bool is_no_function(const Verifier *verifier, const Operand *term) {
    if (term->kind == OPERAND_NUMBERS || constant_kind(term))
        return true;
    const Operand *name = term;
    for (const Operand *node = term; node < operand_next(term); node++)
        name = node->kind == OPERAND_NAME ? node : name;
    const Entry *entry = name->kind == OPERAND_NAME ? table_find(verifier->table, name) : NULL;
    return entry && entry->declared.kind == DECLARED_VARIABLE &&
           !table_meanings(verifier->table, name->value)->function;
}

static void check_table(const CallSite *site, const Operand *values) {
    Verifier *verifier = site->verifier;
    for (const Operand *term = values + 1; term < operand_next(values) && term < values + MOST_COMPARED;
         term = operand_next(term)) {
        if (is_no_function(verifier, term)) {
            explain(verifier,
                    refuse(verifier, site->possible->span, "'%.*s' must hold only functions to end a call",
                           LEAF_ARG(verifier, site->possible)),
                    term->span, "this is no function");
            return;
        }
    }
    check_against_members(site, values, operand_next(values));
}

static void check_indirect(const CallSite *site) {
    Verifier *verifier = site->verifier;
    const Declared *pointer = declared_at(site->resolved, site->callee),
                   *possible = declared_at(site->resolved, site->possible);
    bool is_pointer = pointer->kind == DECLARED_REGISTER && (pointer->bits == 32 || pointer->bits == 64) &&
                      class_of_type(pointer->type) <= CLASS_INTEGER &&
                      (pointer->lanes == 1 || has_component(verifier->module, site->callee));
    const Entry *entry = table_find(verifier->table, site->possible);
    const Operand *values =
        entry && possible->is_array ? declarator_read(verifier->module, entry->declarator).initializer : NULL;
    if (!is_pointer && pointer->kind != DECLARED_UNKNOWN)
        refuse(
            verifier, site->callee->span,
            "a call with a prototype or a list of targets goes through an integer register, and '%.*s' is %s",
            LEAF_ARG(verifier, site->callee), describe_declared(verifier, pointer));
    else if (entry && possible->kind == DECLARED_PROTOTYPE)
        check_against(site, entry->statement[1].function);
    else if (entry && possible->kind == DECLARED_CALL_TARGETS)
        check_against_members(site, entry->statement[1].operands,
                              entry->statement[1].operands + entry->statement[1].node_count);
    else if (values)
        check_table(site, values);
    else if (possible->kind != DECLARED_UNKNOWN)
        refuse(verifier, site->possible->span,
               "an indirect call ends in the label of a .callprototype or .calltargets, or in an array of "
               "functions, and '%.*s' is %s",
               LEAF_ARG(verifier, site->possible), describe_declared(verifier, possible));
}

static void check_direct(const CallSite *site) {
    Verifier *verifier = site->verifier;
    const Declared *callee = declared_at(site->resolved, site->callee);
    if (callee->kind == DECLARED_FUNCTION && !has_component(verifier->module, site->callee)) {
        const Entry *entry = table_find(verifier->table, site->callee);
        VECTOR_PUSH(verifier->arena, &verifier->demands[verifier->function->index].callees, entry->name);
        check_against(site, entry->statement->function);
    } else if (callee->kind == DECLARED_REGISTER) {
        refuse(verifier, site->callee->span,
               "a call through a register must end in the label of a .callprototype or .calltargets");
    } else if (callee->kind != DECLARED_UNKNOWN) {
        refuse(verifier, site->callee->span, "only a device function can be called, and '%.*s' is %s",
               LEAF_ARG(verifier, site->callee),
               callee->kind == DECLARED_FUNCTION ? "no name of one" : describe_declared(verifier, callee));
    }
}

void check_call(Verifier *verifier, const Resolved *call) {
    CallSite site = {.verifier = verifier, .resolved = call};
    if (!read_call(&site) || !check_actuals(&site, site.results, true) ||
        !check_actuals(&site, site.arguments, false))
        return;
    if (site.possible)
        check_indirect(&site);
    else
        check_direct(&site);
}
