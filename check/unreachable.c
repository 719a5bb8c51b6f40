/* Code that follows a trap, an exit or a .noreturn call, and that nothing branches to. */
#include "ir/control_flow.h"
#include "ir/path_ends.h"
#include "step/step.h"

static void report_unreachable(Rewrite *rewrite, const Statement *statement, const Statement *end) {
    Diagnostic *diagnostic = report(rewrite, DIAGNOSTIC_UNREACHABLE, statement->span,
                                    "this code can never run; remove it, or branch to it");
    report_note(rewrite, diagnostic, end->span, "%s",
                statement_role(rewrite->module, end) == ROLE_CALL ? "this call does not return"
                                                                  : "the thread stops here");
}

static void check_function(Rewrite *rewrite, const bool *noreturn, const Symbol *symbol, ControlFlow flow) {
    const Statement *end = NULL;
    bool is_reported = false; /* once for each stretch of code */
    for (const Block *block = flow.blocks; block < flow.blocks + flow.block_count; block++) {
        if (block->is_target) {
            end = NULL;
            is_reported = false;
        }
        for (uint32_t i = block->first; i < block->end && !is_reported; i++) {
            const Statement *statement = &symbol->definition->body.items[i];
            is_reported = end && statement->kind == STATEMENT_INSTRUCTION;
            if (is_reported)
                report_unreachable(rewrite, statement, end);
            else if (ends_path(rewrite->module, noreturn, symbol, i))
                end = statement;
        }
    }
}

void check_unreachable(Rewrite *rewrite) {
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_UNREACHABLE))
        return;
    const Symbols *symbols = rewrite_symbols(rewrite);
    const bool *noreturn = noreturn_symbols(rewrite->scratch, rewrite->module, symbols);
    ScopeWalker *walker = scope_walker_new(rewrite->scratch, rewrite->module);
    Arena *arena = arena_child(rewrite->scratch);
    for_each_item (symbol, &symbols->all) {
        if (!(*symbol)->definition)
            continue;
        arena_reset(arena);
        ControlFlow flow = control_flow_build(arena, rewrite->module, walker, (*symbol)->definition);
        if (!flow.obscure)
            check_function(rewrite, noreturn, *symbol, flow);
    }
}
