/* The directives that name something, or that ptxas takes only in some places. */
#include "check/symbols/verifier.h"
#include "isa/construct.h"
#include "tree/constant.h"

#include <inttypes.h>

/* Of the labels that ranges such as L<8> stand for, in one module. Further ones are not looked for. */
enum { MOST_LISTED_LABELS = 1000000 };

static void expect_target(Verifier *verifier, NameId name, Span span) {
    const Entry *entry = table_find_name(verifier->table, name);
    if (!entry)
        expect_label(verifier, name, span);
    else if (entry->declarator || entry->statement->kind == STATEMENT_FUNCTION)
        refuse(verifier, span, ".branchtargets lists labels, and '%.*s' is %s", NAME_ARG(verifier, name),
               describe_declared(verifier, &entry->declared));
}

static void check_branch_targets(Verifier *verifier, const Statement *directive) {
    for_each_operand (item, directive) {
        Declarator target = declarator_read(verifier->module, item);
        Text name = operand_text(verifier->module, target.name);
        if (!target.is_range)
            expect_target(verifier, operand_name(verifier->module, target.name), item->span);
        for (uint64_t i = 0;
             target.is_range && i < target.count && verifier->labels_listed < MOST_LISTED_LABELS;
             i++, verifier->labels_listed++) {
            const char *label = arena_format(verifier->arena, "%.*s%" PRIu64, TEXT_ARG(name), i);
            bool may_exist = names_find(&verifier->module->names, text_of(label));
            expect_target(verifier, module_name(verifier->module, label), item->span);
            if (!may_exist)
                break;
        }
    }
}

static void check_call_targets(Verifier *verifier, const Statement *directive) {
    for_each_operand (item, directive) {
        const Entry *entry = operand_is_identifier(item) ? resolve_entry(verifier, item) : NULL;
        if (entry && entry->declared.kind != DECLARED_UNKNOWN && entry->statement->kind != STATEMENT_FUNCTION)
            refuse(verifier, item->span, ".calltargets lists functions, and '%.*s' is %s",
                   LEAF_ARG(verifier, item), describe_declared(verifier, &entry->declared));
    }
}

static void check_label_list(Verifier *verifier, const Statement *directive) {
    if (directive[-1].kind != STATEMENT_LABEL)
        refuse(verifier, statement_name_span(verifier->module, directive),
               "%s needs a label, as in 'name: %s'", directive_spelling(directive->name),
               directive_spelling(directive->name));
    if (directive->name == DIRECTIVE_BRANCHTARGETS)
        check_branch_targets(verifier, directive);
    else
        check_call_targets(verifier, directive);
}

/* A release of ptxas that is older than a pragma passes over it. */
static void check_pragma(Verifier *verifier, const Operand *string, bool in_body) {
    static const struct {
        const char *name;
        bool only_in_kernel;
    } of_bodies[] = {{"used_bytes_mask", false}, {"frequency", false}, {"enable_smem_spilling", true}};
    Text quoted = operand_text(verifier->module, string);
    const NamedGate *row = pragma_gate((Text){quoted.data + 1, quoted.length - 2});
    if (!row || verifier->module->version < row->gate.version)
        return;
    for (size_t i = 0; i < COUNT_OF(of_bodies); i++)
        if (!strcmp(row->name, of_bodies[i].name) &&
            (!in_body || (of_bodies[i].only_in_kernel && verifier->function->kind != FUNCTION_KERNEL)))
            report(verifier->rewrite, verifier->is_newer ? DIAGNOSTIC_NEWER_PTX : DIAGNOSTIC_PLACEMENT,
                   string->span, "the pragma %s belongs inside the braces of a %s", row->name,
                   of_bodies[i].only_in_kernel ? "kernel" : "function");
}

static void declare_debug_name(Verifier *verifier, Text name, Span span) {
    NameId id = names_intern(verifier->arena, &verifier->debug_names, name);
    if (id <= verifier->debug_spans.count)
        refuse_repeat(verifier, name, span, verifier->debug_spans.items[id - 1]);
    else
        VECTOR_PUSH(verifier->arena, &verifier->debug_spans, span);
}

void check_directive(Verifier *verifier, const Statement *directive, bool in_body) {
    uint64_t number;
    if (directive->kind != STATEMENT_DIRECTIVE)
        return;
    if (directive->name == DIRECTIVE_ALIAS)
        check_alias(verifier, directive);
    else if (directive->name == DIRECTIVE_BRANCHTARGETS || directive->name == DIRECTIVE_CALLTARGETS)
        check_label_list(verifier, directive);
    else if (directive->name == DIRECTIVE_FILE &&
             operand_integer(verifier->module, directive->operands + 1, &number))
        declare_debug_name(verifier, text_of(arena_format(verifier->arena, ".file %" PRIu64, number)),
                           directive->operands[1].span);
    else if (directive->name == DIRECTIVE_PRAGMA)
        for_each_operand (string, directive)
            check_pragma(verifier, string, in_body);
}

void check_section(Verifier *verifier, const Section *section) {
    for_each_statement (statement, &section->body) {
        if (statement->kind == STATEMENT_LABEL)
            declare_debug_name(verifier, name_text(verifier->module, statement->name), statement->span);
        else if (statement->kind == STATEMENT_DIRECTIVE && class_of_type(statement->name) != CLASS_BITS)
            doubt(verifier, statement_name_span(verifier->module, statement),
                  "a section holds .b8, .b16, .b32 and .b64, not %.*s", NAME_ARG(verifier, statement->name));
    }
}
