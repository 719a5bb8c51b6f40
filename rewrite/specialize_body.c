#include "rewrite/specialize_body.h"

#include "ir/prune.h"
#include "rewrite/simplify_values.h"
#include "tree/edit.h"

/* One for each round. The analysis sees through a decided bra, but other guards and brx need another round
 * to show what they hid. */
static const char *const temporary_stems[] = {"%ptxrw_a_", "%ptxrw_b_", "%ptxrw_c_", "%ptxrw_d_"};

static Operand lane_operand(Simplifier *simplifier, const Statement *statement, unsigned lane) {
    Module *module = simplifier->rewrite->module;
    const Operand *result = statement_operand(statement, 0);
    if (result->kind == OPERAND_VECTOR)
        return result[1 + lane];
    const char *name = arena_format(simplifier->analyser->function_arena, "%.*s.%c",
                                    TEXT_ARG(operand_text(module, result)), "xyzw"[lane]);
    return make_leaf(OPERAND_NAME, module_name(module, name));
}

/* ptxas cannot know a lane that came from a parameter, so a mov after the statement tells it. Gives the first
 * value of the next statement. */
static const Value *pin_lanes(Simplifier *simplifier, const Value *first, const Value *end) {
    StatementList *body = &simplifier->function->body;
    Statement *statement = &body->items[first->place];
    bool is_needed = false;
    const Value *value = first;
    for (; value < end && value->place == first->place; value++) {
        if (value->part != PART_LANE)
            continue;
        is_needed |= !value_is_constant(value);
        Sequence sequence = {.module = simplifier->rewrite->module};
        if (value_is_constant(value))
            edit_insert_before(sequence.module, body, first->place + 1,
                               sequence_last(&sequence, move_of_constant(&sequence, value), statement,
                                             lane_operand(simplifier, statement, value->lane)));
    }
    if (!is_needed)
        edit_remove_statement(body, statement);
    return value;
}

static void pin_all_lanes(Simplifier *simplifier) {
    const Value *value = simplifier->graph->values.items, *end = value + simplifier->graph->values.count;
    while (value < end)
        value = value->part == PART_LANE ? pin_lanes(simplifier, value, end) : value + 1;
}

/* The labels of a copy all differ, so the one in the list means the same at the brx. */
static bool decide_index(Simplifier *simplifier, const Block *block, uint64_t index) {
    Module *module = simplifier->rewrite->module;
    StatementList *body = &simplifier->function->body;
    const Edge *to_list = block->out->falls_through ? block->out->next_out : block->out;
    const Statement *list = &body->items[to_list->to->first];
    Statement *jump = &body->items[block->end - 1];
    if (index >= list->node_count)
        return false;
    uint32_t guard_nodes = jump->guarded ? operand_size(jump->operands) : 0;
    jump->name = module_name(module, "bra");
    jump->operands[guard_nodes] = list->operands[index];
    jump->node_count = guard_nodes + 1;
    return true;
}

/* Says whether that may have shown more constants. */
static bool decide_control(Simplifier *simplifier, const Block *block) {
    Run run = simplifier->graph->block_values[block->index];
    bool shows_more = false;
    for (ValueId id = run.first; id < run.end; id++) {
        const Value *value = &simplifier->graph->values.items[id];
        if ((value->part != PART_INDEX && value->part != PART_GUARD) || !value_is_constant(value))
            continue;
        Statement *statement = &simplifier->function->body.items[value->place];
        OpcodeRole role = statement_role(simplifier->rewrite->module, statement);
        /* ptxas drops a call that never runs, but crashes if it is gone and its result is still read. */
        bool must_stay = role == ROLE_CALL && !value->range.low;
        if (value->part == PART_INDEX) {
            shows_more |= decide_index(simplifier, block, value->range.low);
        } else if (statement->guarded && !must_stay) {
            shows_more |= role != ROLE_BRANCH;
            decide_guard(simplifier, statement, value->range.low);
        }
    }
    return shows_more;
}

void specialize_body(Rewrite *rewrite, Analyser *analyser, Function *copy, const Facts *facts,
                     const char *where) {
    Premises premises = {facts, .follows_arguments = true, .reaches_all = true,
                         .finds_homes = widest_division(analyser, copy) == 64};
    bool shows_more = true;
    for (size_t round = 0; shows_more && round < COUNT_OF(temporary_stems); round++) {
        Temporaries temporaries = {rewrite->module,
                                   .stem = module_name(rewrite->module, temporary_stems[round])};
        const ValueGraph *graph = values_analyse(analyser, copy, premises);
        Simplifier simplifier = {rewrite, analyser, copy, &temporaries, where, .graph = graph};
        if (!round) {
            remark_limits(&simplifier);
            pin_all_lanes(&simplifier);
        }
        simplify_values(&simplifier);
        shows_more = false;
        for (uint32_t i = 0; i < graph->flow.block_count; i++)
            shows_more |= decide_control(&simplifier, &graph->flow.blocks[i]);
        temporaries_finish(&temporaries, copy);
        body_prune(analyser, copy);
    }
}
