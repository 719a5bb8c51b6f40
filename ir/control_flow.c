#include "ir/control_flow.h"

#include "tree/constant.h"

/* What the first walk finds out about a statement. */
enum { IS_TARGET = 1, ENDS_BLOCK = 2, NEVER_FALLS_THROUGH = 4, IS_LIST = 8 };
/* Labels that ranges such as L<8> may stand for, for each statement of the body. */
enum { RANGE_LABELS_PER_STATEMENT = 8 };

typedef struct {
    Arena *arena;
    const Module *module;
    ScopeWalker *walker;
    const StatementList *body;
    uint8_t *marks;
    size_t range_labels_left;
    ControlFlow flow;
} Builder;

static const Statement *label_named(const Builder *builder, const Operand *operand) {
    if (!operand || !operand_is_identifier(operand))
        return NULL;
    return scope_find_label(builder->walker, operand_text(builder->module, operand));
}

/* Unlike a branch's label, it must have been passed. */
static const Statement *list_named(const Builder *builder, const Operand *operand) {
    const Statement *label =
        operand && operand_is_identifier(operand) ? scope_find(builder->walker, operand).statement : NULL;
    return label && label->kind == STATEMENT_LABEL && statement_is(label + 1, DIRECTIVE_BRANCHTARGETS)
               ? label + 1
               : NULL;
}

static bool add_jump(Builder *builder, const Statement *from, const Statement *to) {
    if (!to) {
        builder->flow.obscure = from;
        return false;
    }
    Jump jump = {(uint32_t)(from - builder->body->items), (uint32_t)(to - builder->body->items)};
    VECTOR_PUSH(builder->arena, &builder->flow.jumps, jump);
    if (to->kind == STATEMENT_LABEL)
        builder->marks[jump.to] |= IS_TARGET;
    return true;
}

static void add_range_of_jumps(Builder *builder, const Statement *list, const Operand *range) {
    const Operand *stem = range + 1;
    uint64_t count;
    if (!operand_is_identifier(stem) || !operand_integer(builder->module, stem + 1, &count) ||
        count > builder->range_labels_left) {
        builder->flow.obscure = list;
        return;
    }
    builder->range_labels_left -= count;
    for (size_t i = 0; i < count; i++) {
        const char *name =
            arena_format(builder->arena, "%.*s%zu", TEXT_ARG(operand_text(builder->module, stem)), i);
        if (!add_jump(builder, list, scope_find_label(builder->walker, text_of(name))))
            return;
    }
}

static uint8_t read_list(Builder *builder, const Statement *list) {
    for_each_operand (operand, list) {
        if (operand->kind == OPERAND_RANGE)
            add_range_of_jumps(builder, list, operand);
        else
            add_jump(builder, list, label_named(builder, operand));
    }
    return IS_LIST;
}

/* Whatever names a label and is no branch may jump there, for all that is known. */
static void look_for_labels(Builder *builder, const Statement *statement) {
    if (statement->only_registers)
        return;
    for_each_operand (operand, statement)
        if (operand->kind == OPERAND_NAME && label_named(builder, operand))
            builder->flow.obscure = statement;
}

static uint8_t read_instruction(Builder *builder, const Statement *statement) {
    uint8_t stops = statement->guarded ? 0 : ENDS_BLOCK | NEVER_FALLS_THROUGH;
    switch (statement_role(builder->module, statement)) {
    case ROLE_BRANCH:
        add_jump(builder, statement, label_named(builder, statement_operand(statement, 0)));
        return ENDS_BLOCK | stops;
    case ROLE_INDEXED_BRANCH:
        add_jump(builder, statement, list_named(builder, statement_operand(statement, 1)));
        return ENDS_BLOCK | stops;
    case ROLE_RETURN:
    case ROLE_EXIT:
    case ROLE_TRAP:
        return stops;
    case ROLE_CALL:
        return 0;
    default:
        look_for_labels(builder, statement);
        return 0;
    }
}

static uint8_t read_statement(Builder *builder, const Statement *statement) {
    if (statement->kind == STATEMENT_INSTRUCTION)
        return read_instruction(builder, statement);
    if (statement_is(statement, DIRECTIVE_BRANCHTARGETS))
        return read_list(builder, statement);
    if (statement->kind == STATEMENT_UNKNOWN)
        look_for_labels(builder, statement);
    return 0;
}

static bool starts_block(const Builder *builder, uint32_t statement) {
    return !statement || builder->marks[statement] & IS_TARGET || builder->marks[statement - 1] & ENDS_BLOCK;
}

static Block *add_block(ControlFlow *flow, uint32_t first) {
    Block *block = &flow->blocks[flow->block_count];
    *block = (Block){.index = flow->block_count++, .first = first, .end = first};
    return block;
}

static void add_edge(Builder *builder, Block *from, Block *to, bool falls_through) {
    Edge *edge = arena_alloc(builder->arena, sizeof *edge);
    *edge = (Edge){from, to, from->out, to->in, builder->flow.edge_count++, falls_through};
    from->out = to->in = edge;
}

/* Gives the index of each statement's block. */
static uint32_t *make_blocks(Builder *builder) {
    uint32_t count = builder->body->count, lists = 0, runs = 0;
    for (uint32_t i = 0; i < count; i++) {
        runs += starts_block(builder, i);
        lists += (builder->marks[i] & IS_LIST) != 0;
    }
    ControlFlow *flow = &builder->flow;
    flow->blocks = arena_alloc(builder->arena, ((size_t)runs + lists) * sizeof(Block));
    uint32_t *block_of = arena_alloc(builder->arena, count * sizeof *block_of);
    Block *block = add_block(flow, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (i && starts_block(builder, i)) {
            block = add_block(flow, i);
            block->is_target = builder->marks[i] & IS_TARGET;
            if (!(builder->marks[i - 1] & NEVER_FALLS_THROUGH))
                add_edge(builder, block - 1, block, true);
        }
        block->end++;
        block_of[i] = block->index;
    }
    for (uint32_t i = 0; lists && i < count; i++)
        if (builder->marks[i] & IS_LIST)
            block_of[i] = add_block(flow, i)->index;
    return block_of;
}

ControlFlow control_flow_build(Arena *arena, const Module *module, ScopeWalker *walker, Function *function) {
    const StatementList *body = &function->body;
    Builder builder = {arena,
                       module,
                       walker,
                       body,
                       .marks = ARENA_ARRAY(arena, uint8_t, body->count),
                       .range_labels_left = (size_t)body->count * RANGE_LABELS_PER_STATEMENT};
    scope_enter(walker, function);
    for (uint32_t i = 0; i < body->count; i++) {
        scope_step(walker, &body->items[i]);
        uint8_t marks = read_statement(&builder, &body->items[i]);
        builder.marks[i] |= marks;
    }
    const uint32_t *block_of = make_blocks(&builder);
    Block *blocks = builder.flow.blocks;
    for_each_item (jump, &builder.flow.jumps)
        add_edge(&builder, &blocks[block_of[jump->from]], &blocks[block_of[jump->to]], false);
    return builder.flow;
}
