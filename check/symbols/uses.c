/* What a name means where it is used. As in ptxas, that is whatever has been declared by then; only a name
 * that nothing has declared can be a label further on. */
#include "base/limits.h"
#include "check/symbols/verifier.h"
#include "tree/access.h"
#include "tree/scope.h"

static bool is_past_listing(const Verifier *verifier) {
    return verifier->rewrite->diagnostics->unlisted ||
           verifier->early_uses.count > 4 * (size_t)MAX_LISTED_DIAGNOSTICS;
}

void expect_label(Verifier *verifier, NameId name, Span span) {
    VECTOR_PUSH(verifier->arena, &verifier->early_uses,
                (EarlyUse){name, span, verifier->table->depth, .wants_label = true});
}

/* OptiX compiles the module itself, and knows these without a declaration. */
static bool is_intrinsic(Text name) {
    return text_starts_with(name, TEXT("_optix_")) || text_starts_with(name, TEXT("_rt_"));
}

Entry *resolve_entry(Verifier *verifier, const Operand *identifier) {
    Entry *entry = table_find(verifier->table, identifier);
    if (entry) {
        note_use(verifier, entry);
        return entry;
    }
    NameId id = operand_name(verifier->module, identifier), base = name_facts(verifier->module, id)->base;
    Text name = name_text(verifier->module, base);
    if (!is_intrinsic(name) && diagnostics_want(verifier->rewrite->diagnostics, DIAGNOSTIC_SYMBOL)) {
        EarlyUse use = {base, identifier->span, verifier->table->depth,
                        .advice = is_past_listing(verifier) ? NULL : advice_on_name(verifier, name)};
        VECTOR_PUSH(verifier->arena, &verifier->early_uses, use);
    }
    return NULL;
}

const Declared *resolve_use(Verifier *verifier, const Statement *statement, const Operand *identifier) {
    static const Declared unknown = {.kind = DECLARED_UNKNOWN}, special = {.kind = DECLARED_SPECIAL},
                          sink = {.kind = DECLARED_SINK},
                          label = {.kind = DECLARED_LABEL, .place = PLACE_BODY};
    const Module *module = verifier->module;
    if (!table_find(verifier->table, identifier)) {
        if (identifier->value && name_facts(module, identifier->value)->special)
            return &special;
        if (text_is(operand_text(module, identifier), "_"))
            return &sink;
        if (statement_role(module, statement) == ROLE_BRANCH &&
            identifier == statement_operand(statement, 0)) {
            expect_label(verifier, operand_name(verifier->module, identifier), identifier->span);
            return &label;
        }
    }
    size_t earlier = verifier->early_uses.count;
    const Entry *entry = resolve_entry(verifier, identifier);
    if (verifier->early_uses.count > earlier)
        VECTOR_LAST(&verifier->early_uses).may_be_label = !statement_instruction(module, statement)->form;
    return entry ? &entry->declared : &unknown;
}

static void index_module(Verifier *verifier) {
    Module *module = verifier->module;
    verifier->names_at_top = names_count(&module->names) + 1;
    const Span **spans = verifier->declared_at_top =
        ARENA_ARRAY(verifier->arena, const Span *, verifier->names_at_top);
    for_each_statement (statement, &module->top) {
        if (statement->kind == STATEMENT_FUNCTION && !spans[statement->name])
            spans[statement->name] = &statement->function->name_span;
        if (statement->kind == STATEMENT_DECLARATION)
            for_each_declarator(declarator, statement) spans[declarator_name(declarator)->value] =
                &declarator_name(declarator)->span;
    }
    spans[NO_NAME] = NULL;
}

static const Span *later_in_module(Verifier *verifier, const EarlyUse *use) {
    if (!verifier->declared_at_top)
        index_module(verifier);
    NameId name = use->name;
    const Span *span =
        name < verifier->names_at_top && !use->wants_label ? verifier->declared_at_top[name] : NULL;
    return span && span->start > use->span.start ? span : NULL;
}

/* Each name gets one message in a function. */
static bool is_reported(Verifier *verifier, NameId name) {
    uint32_t here = verifier->function ? verifier->function->index + 2 : 1;
    while (verifier->reported_in.count <= name)
        VECTOR_PUSH(verifier->arena, &verifier->reported_in, 0);
    uint32_t last = verifier->reported_in.items[name];
    verifier->reported_in.items[name] = here;
    return last == here;
}

/* No special register has as short a stem as %rd1. */
static bool may_be_special(Text name) {
    return name.data[0] == '%' && scope_range_stem(name).length > strlen("%rd");
}

static void report_undeclared(Verifier *verifier, const EarlyUse *use) {
    if (is_reported(verifier, use->name))
        return;
    const Span *later = later_in_module(verifier, use);
    const char *advice = use->advice ? use->advice
                         : is_past_listing(verifier)
                             ? ""
                             : advice_on_name(verifier, name_text(verifier->module, use->name));
    if (later)
        explain(verifier,
                warn(verifier, DIAGNOSTIC_SYMBOL, use->span,
                     "'%.*s' is used before its declaration, which ptxas refuses; declare it first",
                     NAME_ARG(verifier, use->name)),
                *later, "it is declared here");
    else if (use->wants_label)
        refuse(verifier, use->span, "there is no label '%.*s' in this scope or one around it%s",
               NAME_ARG(verifier, use->name), advice);
    else if (verifier->is_newer && may_be_special(name_text(verifier->module, use->name)))
        doubt(verifier, use->span, "'%.*s' is not declared, and is taken for a new special register%s",
              NAME_ARG(verifier, use->name), advice);
    else
        refuse(verifier, use->span, "'%.*s' is not declared%s", NAME_ARG(verifier, use->name), advice);
}

/* The scope that is closing has declared the name after its use. */
static void judge_late(Verifier *verifier, const EarlyUse *use, const Entry *entry) {
    DeclaredKind kind = entry->declared.kind;
    if (kind == DECLARED_UNKNOWN ||
        ((use->wants_label || use->may_be_label) &&
         (kind == DECLARED_LABEL || kind == DECLARED_BRANCH_TARGETS)) ||
        is_reported(verifier, use->name))
        return;
    Diagnostic *diagnostic;
    if (use->wants_label)
        diagnostic = refuse(verifier, use->span, "a branch goes to a label, and '%.*s' is %s",
                            NAME_ARG(verifier, use->name), describe_declared(verifier, &entry->declared));
    else if (kind == DECLARED_LABEL)
        diagnostic = doubt(verifier, use->span, "'%.*s' is a label, which only a branch can name",
                           NAME_ARG(verifier, use->name));
    else
        diagnostic = refuse(verifier, use->span, "'%.*s' is used before its declaration; move that up",
                            NAME_ARG(verifier, use->name));
    explain(verifier, diagnostic, entry->declared.span, "it is declared here");
}

void settle_early_uses(Verifier *verifier) {
    uint32_t depth = verifier->table->depth;
    EarlyUse *uses = verifier->early_uses.items;
    size_t kept = verifier->early_uses.count, end = kept;
    while (kept && uses[kept - 1].depth == depth)
        kept--;
    for (size_t i = kept; i < end; i++) {
        EarlyUse use = uses[i];
        const Entry *entry = depth ? table_find_name(verifier->table, use.name) : NULL;
        use.depth--;
        if (entry && entry->depth == depth)
            judge_late(verifier, &use, entry);
        else if (depth > 1)
            uses[kept++] = use;
        else
            report_undeclared(verifier, &use);
    }
    verifier->early_uses.count = kept;
}
