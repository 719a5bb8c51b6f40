/* ptxas takes .noreturn on trust. A callee with a body but no .noreturn is judged by that body: a path
 * waits at the call until some path through the callee is found to return. */
#include "ir/control_flow.h"
#include "ir/path_ends.h"
#include "step/step.h"

typedef struct Path {
    const Symbol *symbol;
    const Block *block;
    uint32_t statement;
    struct Path *next;
} Path;

typedef struct {
    ControlFlow flow; /* without blocks until a path comes to the function */
    bool *is_entered; /* by block */
    const Statement *returns_at;
    Path *waiting; /* for it to return */
} Explored;

typedef struct {
    Arena *arena;
    const Module *module;
    ScopeWalker *walker;
    const bool *noreturn;
    Explored *functions; /* by symbol */
    Path *paths;
} Explorer;

static void add_path(Explorer *explorer, Path **list, Path path) {
    path.next = *list;
    *list = arena_copy(explorer->arena, &path, sizeof path);
}

static void enter_block(Explorer *explorer, const Symbol *symbol, const Block *block) {
    bool *is_entered = &explorer->functions[symbol->index].is_entered[block->index];
    if (!*is_entered)
        add_path(explorer, &explorer->paths, (Path){symbol, block, .statement = block->first});
    *is_entered = true;
}

static Explored *enter_function(Explorer *explorer, const Symbol *symbol) {
    Explored *function = &explorer->functions[symbol->index];
    if (!function->flow.blocks) {
        function->flow =
            control_flow_build(explorer->arena, explorer->module, explorer->walker, symbol->definition);
        function->is_entered = ARENA_ARRAY(explorer->arena, bool, function->flow.block_count);
        enter_block(explorer, symbol, function->flow.blocks);
    }
    return function;
}

static void note_return(Explorer *explorer, Explored *function, const Statement *statement) {
    if (!function->returns_at || statement < function->returns_at)
        function->returns_at = statement;
    for (; function->waiting; function->waiting = function->waiting->next)
        add_path(explorer, &explorer->paths, *function->waiting);
}

/* The callee for which the path must wait, if any. */
static Explored *awaited(Explorer *explorer, const Path *path, const Statement *statement) {
    if (statement->guarded || statement_role(explorer->module, statement) != ROLE_CALL)
        return NULL;
    const Call *call = call_at(path->symbol, path->statement);
    const Symbol *callee = call ? call->callee : NULL;
    if (callee && callee->alias_of)
        callee = callee->alias_of;
    Explored *function = callee && callee->definition ? enter_function(explorer, callee) : NULL;
    return function && !function->returns_at ? function : NULL;
}

static void follow(Explorer *explorer, Path path) {
    const StatementList *body = &path.symbol->definition->body;
    for (; path.statement < path.block->end; path.statement++) {
        const Statement *statement = &body->items[path.statement];
        if (statement_role(explorer->module, statement) == ROLE_RETURN || path.statement + 1 == body->count)
            note_return(explorer, &explorer->functions[path.symbol->index], statement);
        if (ends_path(explorer->module, explorer->noreturn, path.symbol, path.statement))
            return;
        Explored *callee = awaited(explorer, &path, statement);
        if (callee) {
            add_path(explorer, &callee->waiting, path);
            return;
        }
    }
    for_each_edge_out (edge, path.block)
        enter_block(explorer, path.symbol, edge->to);
}

static const Statement *find_return(Explorer *explorer, const Symbol *symbol) {
    const Explored *function = enter_function(explorer, symbol);
    while (explorer->paths) {
        Path path = *explorer->paths;
        explorer->paths = path.next;
        follow(explorer, path);
    }
    return function->returns_at;
}

static bool defines_noreturn(const Module *module) {
    for_each_item (function, &module->functions)
        if ((*function)->has_body && function_directive(*function, DIRECTIVE_NORETURN))
            return true;
    return false;
}

void check_noreturn(Rewrite *rewrite) {
    Module *module = rewrite->module;
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_NORETURN) || !defines_noreturn(module))
        return;
    const Symbols *symbols = rewrite_symbols(rewrite);
    Arena *arena = rewrite->scratch;
    Explorer explorer = {arena, module, scope_walker_new(arena, module),
                         noreturn_symbols(arena, module, symbols),
                         .functions = ARENA_ARRAY(arena, Explored, symbols->all.count)};
    for_each_item (symbol, &symbols->all) {
        const Function *function = (*symbol)->definition;
        const Statement *promise = function ? function_directive(function, DIRECTIVE_NORETURN) : NULL;
        const Statement *returns_at =
            promise && !(*symbol)->is_kernel ? find_return(&explorer, *symbol) : NULL;
        if (!returns_at)
            continue;
        Diagnostic *diagnostic = report(
            rewrite, DIAGNOSTIC_NORETURN, returns_at->span,
            "'%.*s' is .noreturn but can reach %s; end that path with trap or exit, or remove .noreturn",
            TEXT_ARG(name_text(module, function->name)),
            returns_at->kind == STATEMENT_CLOSE ? "its closing brace" : "this ret");
        report_note(rewrite, diagnostic, promise->span, "callers assume that it does not return");
    }
}
