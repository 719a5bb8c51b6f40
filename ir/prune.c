#include "ir/prune.h"

#include "ir/control_flow.h"

typedef struct {
    Arena *arena;
    const Module *module;
    ScopeWalker *walker;
    StatementList *body;
    ControlFlow flow;
    bool *is_reached; /* by block */
    bool *is_dropped; /* by statement */
    VECTOR(const Block *) waiting;
    VECTOR(const Block *) calls; /* by binding: where it last was a result */
} Pruner;

static void reach(Pruner *pruner, const Block *block) {
    if (!pruner->is_reached[block->index])
        VECTOR_PUSH(pruner->arena, &pruner->waiting, block);
    pruner->is_reached[block->index] = true;
}

/* ptxas crashes on a read of a call's result that has no call above it. So a call whose result another block
 * reads counts as reached. */
static void follow_results(Pruner *pruner, const Block *block, const Statement *statement) {
    bool is_call = statement_role(pruner->module, statement) == ROLE_CALL;
    const Operand *operand = is_call || pruner->calls.count ? statement_operand(statement, !is_call) : NULL;
    if (!operand || operand->kind != (is_call ? OPERAND_PARENTHESES : OPERAND_ADDRESS))
        return;
    for (const Operand *node = operand; node < operand_next(operand); node++) {
        if (!operand_is_identifier(node))
            continue;
        uint32_t index = scope_find(pruner->walker, node).index;
        while (pruner->calls.count <= index)
            VECTOR_PUSH(pruner->arena, &pruner->calls, NULL);
        const Block *call = pruner->calls.items[index];
        if (is_call)
            pruner->calls.items[index] = block;
        else if (call && call != block &&
                 text_starts_with(name_text(pruner->module, statement->name), TEXT("ld.param")))
            reach(pruner, call);
    }
}

static void find_reached(Pruner *pruner, Function *copy) {
    reach(pruner, pruner->flow.blocks);
    scope_enter(pruner->walker, copy);
    for (const Block *block = pruner->flow.blocks; block < pruner->flow.blocks + pruner->flow.block_count;
         block++)
        for (uint32_t i = block->first; i < block->end; i++) {
            scope_step(pruner->walker, &copy->body.items[i]);
            if (copy->body.items[i].kind == STATEMENT_INSTRUCTION)
                follow_results(pruner, block, &copy->body.items[i]);
        }
    while (pruner->waiting.count) {
        const Block *block = pruner->waiting.items[--pruner->waiting.count];
        for_each_edge_out (edge, block)
            reach(pruner, edge->to);
    }
}

/* A list's block is empty. */
static bool is_list(const Block *block) {
    return block->first == block->end;
}

static void drop_unreached(Pruner *pruner, const Block *block) {
    if (is_list(block))
        pruner->is_dropped[block->first] = true;
    for (uint32_t i = block->first; i < block->end; i++) {
        const Statement *statement = &pruner->body->items[i];
        pruner->is_dropped[i] |=
            statement->kind == STATEMENT_INSTRUCTION || statement_is(statement, DIRECTIVE_PRAGMA);
    }
}

static void drop_jump_to_next(Pruner *pruner, const Block *from, const Block *to) {
    if (statement_role(pruner->module, &pruner->body->items[from->end - 1]) != ROLE_BRANCH)
        return;
    for_each_edge_out (edge, from)
        pruner->is_dropped[from->end - 1] |= !edge->falls_through && edge->to == to;
}

static void drop_idle_labels(Pruner *pruner) {
    for (uint32_t i = 0; i < pruner->body->count; i++)
        pruner->is_dropped[i] |= pruner->body->items[i].kind == STATEMENT_LABEL;
    for_each_item (jump, &pruner->flow.jumps)
        if (!pruner->is_dropped[jump->from])
            pruner->is_dropped[jump->to - (pruner->body->items[jump->to].kind != STATEMENT_LABEL)] = false;
}

static bool is_pragma(const Pruner *pruner, const Statement *statement, Text start) {
    return statement_is(statement, DIRECTIVE_PRAGMA) && statement->node_count &&
           text_starts_with(operand_text(pruner->module, statement->operands), start);
}

/* A "nounroll" speaks of the loop at whose label it stands, and must not come to speak of the one around it.
 */
static void drop_stray_nounrolls(Pruner *pruner) {
    bool lost_label = false, has_label = false; /* since the last instruction */
    for (uint32_t i = 0; i < pruner->body->count; i++) {
        const Statement *statement = &pruner->body->items[i];
        lost_label |= statement->kind == STATEMENT_LABEL && pruner->is_dropped[i];
        has_label |= statement->kind == STATEMENT_LABEL && !pruner->is_dropped[i];
        if (statement->kind == STATEMENT_INSTRUCTION)
            lost_label = has_label = false;
        else if (lost_label && !has_label && statement->node_count == 1)
            pruner->is_dropped[i] |= is_pragma(pruner, statement, TEXT("\"nounroll\""));
    }
}

/* It speaks of the load that follows, and must not come to speak of another. */
static bool is_stray_mask(const Pruner *pruner, const Statement *statement) {
    if (!is_pragma(pruner, statement, TEXT("\"used_bytes_mask")))
        return false;
    do
        statement++;
    while (statement_is(statement, DIRECTIVE_LOC));
    return statement->kind != STATEMENT_INSTRUCTION ||
           !text_starts_with(name_text(pruner->module, statement->name), TEXT("ld"));
}

static void compact(Pruner *pruner) {
    Statement *items = pruner->body->items;
    uint32_t kept = 0, last_of_worth = 0;
    VECTOR(uint32_t) opens = {0};
    for (uint32_t i = 0; i < pruner->body->count; i++) {
        Statement statement = items[i];
        if (pruner->is_dropped[i] || statement.kind == STATEMENT_REMOVED || is_stray_mask(pruner, items + i))
            continue;
        uint32_t open = statement.kind == STATEMENT_CLOSE && opens.count ? opens.items[--opens.count] : 0;
        if (open > last_of_worth) {
            kept = open;
            continue;
        }
        if (statement.kind == STATEMENT_OPEN)
            VECTOR_PUSH(pruner->arena, &opens, kept);
        else if (statement.kind != STATEMENT_DECLARATION)
            last_of_worth = kept;
        items[kept++] = statement;
    }
    pruner->body->count = kept;
}

void body_prune(Analyser *analyser, Function *copy) {
    Arena *arena = analyser->function_arena;
    arena_reset(arena);
    Pruner pruner = {arena,
                     analyser->module,
                     analyser->walker,
                     &copy->body,
                     control_flow_build(arena, analyser->module, analyser->walker, copy),
                     .is_dropped = ARENA_ARRAY(arena, bool, copy->body.count)};
    pruner.is_reached = ARENA_ARRAY(arena, bool, pruner.flow.block_count);
    find_reached(&pruner, copy);
    const Block *previous = NULL;
    for (const Block *block = pruner.flow.blocks; block < pruner.flow.blocks + pruner.flow.block_count;
         block++) {
        if (!pruner.is_reached[block->index]) {
            drop_unreached(&pruner, block);
        } else if (!is_list(block)) {
            if (previous)
                drop_jump_to_next(&pruner, previous, block);
            previous = block;
        }
    }
    drop_idle_labels(&pruner);
    drop_stray_nounrolls(&pruner);
    compact(&pruner);
}
