/* --strip-debug: removes the debug option of .target, and every .loc, .file and debug section. */
#include "step/step.h"
#include "tree/edit.h"

static bool is_debug_information(const Module *module, const Statement *statement) {
    if (statement->kind != STATEMENT_SECTION)
        return statement_is(statement, DIRECTIVE_LOC) || statement_is(statement, DIRECTIVE_FILE);
    Text name = operand_text(module, &statement->section->name);
    return text_starts_with(name, TEXT(".debug_")) || text_starts_with(name, TEXT(".nv_debug_"));
}

static void strip_target(Rewrite *rewrite, StatementList *list, Statement *target) {
    Module *module = rewrite->module;
    VECTOR(Operand) kept = {0};
    for_each_node (option, target)
        if (option->kind != OPERAND_NAME || !text_is(operand_text(module, option), "debug"))
            VECTOR_PUSH(rewrite->scratch, &kept, *option);
    if (!kept.count)
        edit_remove_statement(list, target);
    else if (kept.count < target->node_count)
        edit_replace_statement(list, target,
                               make_statement(module, STATEMENT_DIRECTIVE, DIRECTIVE_TARGET, kept.items,
                                              (uint32_t)kept.count, target->span));
}

static void strip_list(Rewrite *rewrite, StatementList *list) {
    for_each_statement (statement, list) {
        if (is_debug_information(rewrite->module, statement))
            edit_remove_statement(list, statement);
        else if (statement_is(statement, DIRECTIVE_TARGET))
            strip_target(rewrite, list, statement);
    }
}

bool pass_strip_debug(Rewrite *rewrite) {
    Module *module = rewrite->module;
    strip_list(rewrite, &module->top);
    for_each_item (function, &module->functions)
        strip_list(rewrite, &(*function)->body);
    module_read_header(module);
    return true;
}
