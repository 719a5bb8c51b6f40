#include "ir/body_copy.h"

#include "ir/singles.h"
#include "tree/edit.h"

typedef struct {
    Arena *arena;
    Module *module;
    const StatementList *body;
    const Jump *jump; /* the next */
    size_t jumps_left;
    NameId *labels; /* by statement: the new name of a label that is jumped to */
} Copier;

static const char *obstacle_in(const Statement *statement) {
    if (statement->kind == STATEMENT_UNKNOWN)
        return "it has a directive that this release does not know";
    if (statement->kind == STATEMENT_FUNCTION && statement->function->kind != FUNCTION_PROTOTYPE)
        return "it declares a function in its body";
    DirectiveShape shape = directive_shape(statement->name);
    bool may_repeat = shape == SHAPE_LOC || shape == SHAPE_PRAGMA || shape == SHAPE_LABEL_LIST;
    return statement->kind == STATEMENT_DIRECTIVE && !may_repeat
               ? "it has a directive that cannot be repeated"
               : NULL;
}

CopyObstacle body_copy_obstacle(Analyser *analyser, Function *kernel) {
    for_each_statement (statement, &kernel->body)
        if (obstacle_in(statement))
            return (CopyObstacle){obstacle_in(statement), statement->span};
    arena_reset(analyser->function_arena);
    const Statement *hider = prologue_hider(analyser, kernel);
    if (hider)
        return (CopyObstacle){"it starts by hiding a parameter or a special register", hider->span};
    ControlFlow flow =
        control_flow_build(analyser->function_arena, analyser->module, analyser->walker, kernel);
    return flow.obscure ? (CopyObstacle){"it has a jump whose targets are not known", flow.obscure->span}
                        : (CopyObstacle){0};
}

/* A list goes by the label before it. */
static uint32_t label_of(const Copier *copier, const Jump *jump) {
    return jump->to - (copier->body->items[jump->to].kind != STATEMENT_LABEL);
}

static void name_labels(Copier *copier, const char *stem) {
    for (size_t i = 0; i < copier->jumps_left; i++)
        copier->labels[label_of(copier, copier->jump + i)] = 1;
    for (uint32_t i = 0, count = 0; i < copier->body->count; i++)
        if (copier->labels[i] || (i + 1 < copier->body->count &&
                                  statement_is(&copier->body->items[i + 1], DIRECTIVE_BRANCHTARGETS)))
            copier->labels[i] =
                module_name(copier->module, arena_format(copier->arena, "%s%u", stem, ++count));
}

static Operand next_target(Copier *copier) {
    copier->jumps_left--;
    return make_leaf(OPERAND_NAME, copier->labels[label_of(copier, copier->jump++)]);
}

static bool jumps_from(const Copier *copier, uint32_t index) {
    return copier->jumps_left && copier->jump->from == index;
}

static Statement copy_of_list(Copier *copier, uint32_t index) {
    VECTOR(Operand) targets = {0};
    while (jumps_from(copier, index))
        VECTOR_PUSH(copier->arena, &targets, next_target(copier));
    return make_statement(copier->module, STATEMENT_DIRECTIVE, DIRECTIVE_BRANCHTARGETS, targets.items,
                          (uint32_t)targets.count, copier->body->items[index].span);
}

static Statement copy_of_statement(Copier *copier, uint32_t index) {
    Statement copy = copier->body->items[index];
    if (statement_is(&copy, DIRECTIVE_BRANCHTARGETS))
        return copy_of_list(copier, index);
    copy.change = CHANGE_INSERTED;
    if (copy.kind == STATEMENT_LABEL)
        copy.name = copier->labels[index];
    if (copy.node_count)
        copy.operands = arena_copy(copier->module->arena, copy.operands, copy.node_count * sizeof(Operand));
    if (jumps_from(copier, index)) {
        Operand *target =
            statement_operand(&copy, statement_role(copier->module, &copy) == ROLE_INDEXED_BRANCH);
        Span span = target->span;
        *target = next_target(copier);
        target->span = span;
        copy.only_registers = false;
    }
    return copy;
}

/* How many statements from here on the copy leaves out. */
static uint32_t left_out(const Copier *copier, uint32_t index) {
    const Statement *statement = &copier->body->items[index];
    if (single_length(statement))
        return single_length(statement);
    if (statement->kind == STATEMENT_LABEL)
        return !copier->labels[index];
    return statement->kind == STATEMENT_REMOVED;
}

Function *body_copy(Arena *arena, Module *module, const Function *kernel, const ControlFlow *flow,
                    const char *label_stem) {
    const StatementList *body = &kernel->body;
    Copier copier = {
        arena, module, body, flow->jumps.items, flow->jumps.count, ARENA_ARRAY(arena, NameId, body->count)};
    name_labels(&copier, label_stem);
    Function *copy = arena_copy(arena, kernel, sizeof *kernel);
    Statement *items = arena_alloc(arena, ((size_t)body->count + 1) * sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->count; i++) {
        if (i + 1 == body->count)
            items[count++] = make_statement(module, STATEMENT_INSTRUCTION, module_name(module, "ret"), NULL,
                                            0, body->items[i].span);
        if (left_out(&copier, i))
            i += left_out(&copier, i) - 1;
        else
            items[count++] = copy_of_statement(&copier, i);
    }
    copy->body = (StatementList){items, .count = count};
    return copy;
}
