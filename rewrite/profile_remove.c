/* Knows the work of --profile-generate by its names, since embedded PTX has lost its comments. */
#include "ir/own_names.h"
#include "rewrite/profile.h"
#include "rewrite/specialize.h"
#include "tree/declaration.h"
#include "tree/edit.h"

static bool declares_ours(const Module *module, const Statement *statement) {
    if (statement->kind != STATEMENT_DECLARATION)
        return false;
    Text name = operand_text(module, declarator_name(declaration_read(statement).declarators));
    return text_starts_with(text_after(name, 1), TEXT(PROFILE_STEM));
}

/* The label that ends a prologue, or NULL. A copy of the body may hold one of its own. */
static Statement *next_label(const Module *module, const Function *kernel, Statement *from) {
    for (; from < kernel->body.items + kernel->body.count; from++)
        if (is_own_label(module, from, "$" PROFILE_STEM))
            return from;
    return NULL;
}

bool kernel_is_profiled(const Module *module, const Function *kernel) {
    return kernel->has_body && next_label(module, kernel, kernel->body.items);
}

/* A prologue is one block, which ends at most one instruction after its label. */
static void remove_block(StatementList *body, Statement *label) {
    Statement *end = label + 1 + (label[1].kind == STATEMENT_INSTRUCTION), *start = end;
    if (end->kind != STATEMENT_CLOSE)
        return;
    for (int depth = 1; depth;) {
        start--;
        depth += (start->kind == STATEMENT_CLOSE) - (start->kind == STATEMENT_OPEN);
    }
    for (Statement *statement = start; start != body->items && statement <= end; statement++)
        edit_remove_statement(body, statement);
}

static void remove_own_cap(const Module *module, Function *kernel) {
    Statement *cap = function_directive(kernel, DIRECTIVE_MAXNREG);
    for_each_statement (marker, &kernel->body) {
        if (!cap || cap->node_count != 1 || !is_own_label(module, marker, CAP_LABEL) ||
            !text_equals(text_after(name_text(module, marker->name), strlen(CAP_LABEL)),
                         operand_text(module, cap->operands)))
            continue;
        edit_remove_statement(&kernel->directives, cap);
        edit_remove_statement(&kernel->body, marker);
        return;
    }
}

static bool remove_from_kernel(Module *module, Function *kernel) {
    bool had_versions = versions_remove(module, kernel);
    Statement *first = next_label(module, kernel, kernel->body.items);
    if (first || had_versions)
        remove_own_cap(module, kernel);
    for (Statement *label = first; label; label = next_label(module, kernel, label + 1))
        remove_block(&kernel->body, label);
    /* Versions that were added later have moved the arguments out of their block. */
    for_each_statement (statement, &kernel->body)
        if (first && declares_ours(module, statement))
            edit_remove_statement(&kernel->body, statement);
    return first || had_versions;
}

bool remove_prologues_and_versions(Module *module) {
    bool found = false;
    for_each_item (function, &module->functions)
        if ((*function)->kind == FUNCTION_KERNEL && (*function)->has_body)
            found |= remove_from_kernel(module, *function);
    for_each_statement (statement, &module->top)
        if (found && declares_ours(module, statement))
            edit_remove_statement(&module->top, statement);
    return found;
}
