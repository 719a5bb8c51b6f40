/* Does to a folded size what a compiler would have done to a constant. ptxas carries constants well,
 * but never takes the division out of a division by one. */
#include "ir/launch_sizes.h"
#include "rewrite/bypass.h"
#include "rewrite/division.h"
#include "rewrite/range_gains.h"
#include "step/step.h"
#include "tree/edit.h"

#include <inttypes.h>

/* Ranges in the new code can be narrower than in the old. So that a second rewrite finds nothing, a
 * function is looked at again, as that rewrite would, until nothing changes. */
enum { MAX_ROUNDS = 8 };

typedef struct {
    Rewrite *rewrite;
    Analyser analyser;
    /* The function in hand. */
    const ValueGraph *graph;
    StatementList *body;
    Temporaries *temporaries;
} Simplifier;

static Statement *statement_of(const Simplifier *simplifier, const Value *value) {
    return &simplifier->body->items[value->place];
}

static Text opcode_of(const Simplifier *simplifier, const Value *value) {
    return name_text(simplifier->rewrite->module, statement_of(simplifier, value)->name);
}

static const char *number_text(const Simplifier *simplifier, uint64_t number, unsigned bits, bool is_signed) {
    Arena *arena = simplifier->analyser.function_arena;
    if (!diagnostics_want(simplifier->rewrite->diagnostics, DIAGNOSTIC_REMARK))
        return "";
    if (bits == 1)
        return number ? "true" : "false";
    return is_signed ? arena_format(arena, "%" PRId64, sign_extended(number, bits))
                     : arena_format(arena, "%" PRIu64, number);
}

static void replace(Simplifier *simplifier, const Value *value, Sequence *sequence, const Term *result) {
    sequence_replace(sequence, result, simplifier->temporaries, simplifier->body, value->place);
    simplifier->rewrite->counts.instructions_simplified++;
}

static void replace_with_constant(Simplifier *simplifier, const Value *value) {
    bool is_signed = value->operation.result_signed && value->bits > 1;
    remark(simplifier->rewrite, statement_of(simplifier, value)->span, "simplified %.*s: it always gives %s",
           TEXT_ARG(opcode_of(simplifier, value)),
           number_text(simplifier, value->range.low, value->bits, is_signed));
    Sequence sequence = {.module = simplifier->rewrite->module};
    const Term *constant = term_of_constant(&sequence, value->range.low, value->bits, is_signed);
    replace(simplifier, value, &sequence,
            term_of_instruction(&sequence, is_signed ? "mov.s" : "mov.u", value->bits, constant, NULL, NULL));
}

static void replace_with_source(Simplifier *simplifier, const Value *value, unsigned source) {
    const Statement *statement = statement_of(simplifier, value);
    const Operand *kept = statement_operand(statement, 1 + source);
    if (!operand_is_leaf(kept))
        return;
    Sequence sequence = {.module = simplifier->rewrite->module};
    remark(simplifier->rewrite, statement->span, "simplified %.*s: it always gives %.*s",
           TEXT_ARG(opcode_of(simplifier, value)), TEXT_ARG(operand_text(sequence.module, kept)));
    replace(simplifier, value, &sequence, term_of_leaf(&sequence, *kept, value->bits));
}

static void simplify_division(Simplifier *simplifier, const Value *value) {
    Rewrite *rewrite = simplifier->rewrite;
    const Statement *statement = statement_of(simplifier, value);
    const Operand *dividend = statement_operand(statement, 1);
    uint64_t divisor = value_source(simplifier->graph, value, 1)->range.low;
    Text opcode = opcode_of(simplifier, value);
    if (!divisor || !operand_is_identifier(dividend)) {
        remark(rewrite, statement->span, "%.*s was not simplified: %s", TEXT_ARG(opcode),
               divisor ? "its dividend is an expression" : "it divides by zero");
        return;
    }
    remark(rewrite, statement->span, "simplified %.*s: its divisor is always %s", TEXT_ARG(opcode),
           number_text(simplifier, divisor, value->bits, value->operation.is_signed));
    Sequence sequence = {.module = rewrite->module};
    Range range = range_truncate(value_source(simplifier->graph, value, 0)->range, value->bits);
    replace(simplifier, value, &sequence,
            division_expand(&sequence, value->operation, term_of_leaf(&sequence, *dividend, value->bits),
                            range, divisor));
}

static bool moves_a_literal(const Simplifier *simplifier, const Value *value) {
    return value->operation.kind == OPERATION_MOVE &&
           statement_operand(statement_of(simplifier, value), 1)->kind == OPERAND_INTEGER;
}

static Gain gain_of(const Simplifier *simplifier, const Value *value) {
    const Value *a = value_source(simplifier->graph, value, 0),
                *b = value_source(simplifier->graph, value, 1);
    const Value *choice = value_source(simplifier->graph, value, 2);
    if (value->reach & REACH_FOLDED)
        return moves_a_literal(simplifier, value) ? GAIN_NONE : GAIN_CONSTANT;
    if (value->operation.kind == OPERATION_SELECT && choice->reach & REACH_FOLDED)
        return choice->range.low ? GAIN_FIRST : GAIN_SECOND;
    if (divides_by_constant(simplifier->graph, value))
        return value_is_constant(value) ? GAIN_CONSTANT : GAIN_NONE;
    if (!a->reach && !b->reach)
        return GAIN_NONE;
    unsigned bits = value->operation.bits;
    return range_gain(value->operation, range_truncate(a->range, bits), range_truncate(b->range, bits));
}

static void simplify_instruction(Simplifier *simplifier, const Value *value) {
    Gain gain = gain_of(simplifier, value);
    if (gain == GAIN_CONSTANT && value_is_constant(value))
        replace_with_constant(simplifier, value);
    else if (gain == GAIN_FIRST || gain == GAIN_SECOND)
        replace_with_source(simplifier, value, gain == GAIN_SECOND);
    else if (divides_by_constant(simplifier->graph, value))
        simplify_division(simplifier, value);
}

static void remove_bypass(Simplifier *simplifier, const Value *branch) {
    const Edge *edge = bypass_wide_edge(simplifier->graph, &simplifier->analyser, simplifier->body, branch);
    if (!edge)
        return;
    Rewrite *rewrite = simplifier->rewrite;
    Statement *statement = &simplifier->body->items[edge->from->end - 1];
    remark(rewrite, statement->span, "removed the way round a 64-bit division, whose divisor is now known");
    rewrite->counts.instructions_simplified++;
    if (edge->falls_through)
        edit_remove_statement(simplifier->body, statement);
    else
        edit_replace_statement(simplifier->body, statement,
                               make_statement(rewrite->module, STATEMENT_INSTRUCTION, statement->name,
                                              statement_operand(statement, 0), 1, statement->span));
}

static void remark_limits(const Simplifier *simplifier, const Function *function) {
    Rewrite *rewrite = simplifier->rewrite;
    Text name = name_text(rewrite->module, function->name);
    if (simplifier->graph->flow.obscure)
        remark(rewrite, simplifier->graph->flow.obscure->span,
               "'%.*s' was not simplified: it is not known where this may jump", TEXT_ARG(name));
    if (simplifier->graph->is_partial)
        remark(rewrite, function->name_span,
               "'%.*s' was simplified only in part: too many registers meet at too many joins",
               TEXT_ARG(name));
}

/* Says whether anything changed. */
static bool simplify_round(Simplifier *simplifier, const KnownFunction *known, bool is_first) {
    Premises premises = {{known->block[0], known->block[1], known->block[2]},
                         .fresh_folds = is_first && known->folded};
    if (!premises.fresh_folds && !ranges_may_pay(&simplifier->analyser, known->function, known->block))
        return false;
    premises.finds_homes = widest_division(&simplifier->analyser, known->function) == 64;
    simplifier->graph = values_analyse(&simplifier->analyser, known->function, premises);
    simplifier->body = &known->function->body;
    if (is_first)
        remark_limits(simplifier, known->function);

    size_t before = simplifier->rewrite->counts.instructions_simplified;
    for_each_item (value, &simplifier->graph->values) {
        if (value->is_instruction && value->is_set)
            simplify_instruction(simplifier, value);
        else if (value->operation.kind == OPERATION_BRANCH && premises.finds_homes)
            remove_bypass(simplifier, value);
    }
    if (simplifier->rewrite->counts.instructions_simplified == before)
        return false;
    temporaries_finish(simplifier->temporaries, known->function);
    return true;
}

bool pass_simplify(Rewrite *rewrite) {
    if (!rewrite->known || !rewrite->known->functions.count)
        return false;
    Simplifier simplifier = {rewrite, .analyser = analyser_new(rewrite->scratch, rewrite->module)};
    Temporaries temporaries[MAX_ROUNDS];
    for (unsigned round = 0; round < MAX_ROUNDS; round++)
        temporaries[round] = (Temporaries){.module = rewrite->module};
    for_each_item (known, &rewrite->known->functions)
        for (unsigned round = 0; round < MAX_ROUNDS; round++) {
            simplifier.temporaries = &temporaries[round];
            if (!simplify_round(&simplifier, known, round == 0))
                break;
        }
    return rewrite->counts.instructions_simplified;
}
