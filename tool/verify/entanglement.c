#include "tool/verify/entanglement.h"

#include "tool/verify/fingerprint.h"
#include "tree/declaration.h"

static bool declares(const Function *function, Directive space) {
    for_each_statement (statement, &function->body)
        if (statement->kind == STATEMENT_DECLARATION && statement->name == space)
            return true;
    return false;
}

/* An indirect call can reach whatever has its address taken, and constants all come from one bank. */
static bool stands_apart(const Symbol *symbol) {
    if (symbol->address_taken || symbol->is_aliased || symbol->alias_of)
        return false;
    for_each_item (mention, &symbol->mentions)
        if ((*mention)->owner || ((*mention)->has_body && *mention != symbol->definition))
            return false;
    for_each_item (call, &symbol->references.calls)
        if (!call->callee)
            return false;
    return !symbol->definition || !declares(symbol->definition, DIRECTIVE_CONST);
}

static bool is_static_shared(const Statement *statement) {
    return statement->kind == STATEMENT_DECLARATION && statement->name == DIRECTIVE_SHARED &&
           declaration_read(statement).linkage != DIRECTIVE_EXTERN;
}

/* A name like %s1 is not interned, so its uses would be lost. */
static bool has_plain_name(const Module *module, const Statement *statement, const Operand *declarator) {
    const Operand *name = declarator_name(declarator);
    if (is_static_shared(statement) &&
        (name->kind != OPERAND_NAME || declarator_read(module, declarator).is_range))
        return false;
    return !fingerprint_hides(operand_text(module, name));
}

/* Other debug sections name labels in the functions. */
static bool is_plain_context(const Module *module, const Statement *statement) {
    if (statement->kind == STATEMENT_SECTION)
        return statement->section->body.count <= 2 ||
               text_is(operand_text(module, &statement->section->name), ".debug_str");
    if (statement->kind != STATEMENT_DECLARATION)
        return true;
    for_each_declarator(declarator, statement) {
        if (!has_plain_name(module, statement, declarator))
            return false;
    }
    return true;
}

/* Messages tell only lines, and ptxas mixes up variables of one name and line. */
static bool shares_line(const Module *module, const Statement *before, const Statement *after) {
    Text gap = source_text(module->source, (Span){before->span.end, after->span.start});
    return (before->kind == STATEMENT_FUNCTION || after->kind == STATEMENT_FUNCTION) &&
           !memchr(gap.data, '\n', gap.length);
}

bool module_comes_apart(const Module *module, const Symbols *symbols) {
    if (module->debug || module->unknown_directives || module->non_ascii.count || module->has_target_in_body)
        return false;
    for_each_statement (statement, &module->top)
        if (!is_plain_context(module, statement) ||
            (statement > module->top.items && shares_line(module, statement - 1, statement)))
            return false;
    for_each_item (symbol, &symbols->all)
        if (!stands_apart(*symbol) || fingerprint_hides(name_text(module, (*symbol)->name)))
            return false;
    return true;
}

/* Arrays are by Symbol.index. */
typedef struct {
    Arena *arena;
    const Module *module;
    const Symbols *symbols;
    uint32_t *leader;    /* of a union-find forest */
    bool *is_common;     /* there is one of it, or of something that it reaches, for all its callers */
    SymbolList *callers; /* once for each call */
} Web;

static uint32_t leader_of(const Web *web, uint32_t index) {
    while (web->leader[index] != index)
        index = web->leader[index] = web->leader[web->leader[index]];
    return index;
}

static void tie(const Web *web, uint32_t a, uint32_t b) {
    web->leader[leader_of(web, a)] = leader_of(web, b);
}

/* Marks all that is reached from what is marked, by calls or against them. */
static void spread(const Web *web, bool *is_marked, bool to_callers) {
    SymbolList waiting = {0};
    for_each_item (symbol, &web->symbols->all)
        if (is_marked[(*symbol)->index])
            VECTOR_PUSH(web->arena, &waiting, *symbol);
    while (waiting.count) {
        const Symbol *symbol = waiting.items[--waiting.count];
        const SymbolList *callers = &web->callers[symbol->index];
        for (size_t i = 0; i < (to_callers ? callers->count : symbol->references.calls.count); i++) {
            const Symbol *next = to_callers ? callers->items[i] : symbol->references.calls.items[i].callee;
            if (!is_marked[next->index])
                VECTOR_PUSH(web->arena, &waiting, next);
            is_marked[next->index] = true;
        }
    }
}

/* What is left when functions that call nothing are taken away, again and again, is or reaches a recursion.
 */
static void mark_recursion(const Web *web) {
    size_t *calls_left = ARENA_ARRAY(web->arena, size_t, web->symbols->all.count + 1);
    SymbolList leaves = {0};
    for_each_item (symbol, &web->symbols->all)
        if (!(calls_left[(*symbol)->index] = (*symbol)->references.calls.count))
            VECTOR_PUSH(web->arena, &leaves, *symbol);
    while (leaves.count) {
        const SymbolList *callers = &web->callers[leaves.items[--leaves.count]->index];
        for_each_item (caller, callers)
            if (!--calls_left[(*caller)->index])
                VECTOR_PUSH(web->arena, &leaves, *caller);
    }
    for (size_t i = 0; i < web->symbols->all.count; i++)
        web->is_common[i] |= calls_left[i] > 0;
}

/* `users` holds, by name, the first function to use each such variable. */
static void tie_users_in(const Web *web, const Symbol *symbol, const bool *is_variable,
                         const Symbol **users) {
    for_each_statement (statement, &symbol->definition->body) {
        if (statement->kind != STATEMENT_INSTRUCTION || statement->only_registers)
            continue;
        for_each_node (node, statement) {
            NameId name = node->kind == OPERAND_NAME ? name_facts(web->module, node->value)->base : NO_NAME;
            if (!is_variable[name])
                continue;
            users[name] = users[name] ? users[name] : symbol;
            web->is_common[symbol->index] = true;
            tie(web, users[name]->index, symbol->index);
        }
    }
}

/* A shared variable has one place in all the kernels that reach it, which can leave gaps in some. */
static void tie_users_of_shared(const Web *web) {
    size_t names = names_count(&web->module->names) + 1;
    bool *is_variable = ARENA_ARRAY(web->arena, bool, names), has_any = false;
    for_each_statement (statement, &web->module->top)
        if (is_static_shared(statement))
            for_each_declarator(declarator, statement) {
                has_any = is_variable[declarator_name(declarator)->value] = true;
            }
    const Symbol **users = ARENA_ARRAY(web->arena, const Symbol *, names);
    for_each_item (symbol, &web->symbols->all) {
        if (!(*symbol)->definition)
            continue;
        web->is_common[(*symbol)->index] |= declares((*symbol)->definition, DIRECTIVE_SHARED);
        if (has_any)
            tie_users_in(web, *symbol, is_variable, users);
    }
}

static bool *reached_by_kernels(const Web *web) {
    bool *is_reached = ARENA_ARRAY(web->arena, bool, web->symbols->all.count + 1);
    for_each_item (symbol, &web->symbols->all)
        is_reached[(*symbol)->index] = (*symbol)->is_kernel;
    spread(web, is_reached, false);
    return is_reached;
}

/* A function that is not copied takes its registers, and so its callees' too, from all its callers. */
static void tie_common_callees(const Web *web, bool copies_callees) {
    for_each_item (symbol, &web->symbols->all)
        web->is_common[(*symbol)->index] = !copies_callees || (*symbol)->references.sets_max_registers;
    mark_recursion(web);
    spread(web, web->is_common, false);
    tie_users_of_shared(web);
    for_each_item (symbol, &web->symbols->all)
        web->is_common[(*symbol)->index] &= (*symbol)->definition != NULL;
    spread(web, web->is_common, true);
    for_each_item (symbol, &web->symbols->all)
        for_each_item (call, &(*symbol)->references.calls)
            if (web->is_common[call->callee->index])
                tie(web, (*symbol)->index, call->callee->index);
}

static Web web_of(Arena *arena, const Module *module, const Symbols *symbols) {
    size_t count = symbols->all.count + 1;
    Web web = {arena,
               module,
               symbols,
               ARENA_ARRAY(arena, uint32_t, count),
               ARENA_ARRAY(arena, bool, count),
               ARENA_ARRAY(arena, SymbolList, count)};
    for_each_item (symbol, &symbols->all) {
        web.leader[(*symbol)->index] = (*symbol)->index;
        for_each_item (call, &(*symbol)->references.calls)
            VECTOR_PUSH(arena, &web.callers[call->callee->index], *symbol);
    }
    return web;
}

RootGroups entangled_roots(Arena *arena, const Module *module, const Symbols *symbols, bool copies_callees) {
    Web web = web_of(arena, module, symbols);
    tie_common_callees(&web, copies_callees);
    const bool *is_reached = reached_by_kernels(&web);
    size_t *group_of = ARENA_ARRAY(arena, size_t, symbols->all.count + 1); /* of a leader, from 1 */
    RootGroups groups = {0};
    for_each_item (symbol, &symbols->all) {
        if (is_reached[(*symbol)->index] && !(*symbol)->is_kernel)
            continue;
        size_t *group = &group_of[leader_of(&web, (*symbol)->index)];
        if (!*group) {
            VECTOR_PUSH(arena, &groups, (SymbolList){0});
            *group = groups.count;
        }
        VECTOR_PUSH(arena, &groups.items[*group - 1], *symbol);
    }
    return groups;
}
