#include "rewrite/simplify_values.h"

#include "ir/floats.h"
#include "rewrite/bypass.h"
#include "rewrite/division.h"
#include "rewrite/range_gains.h"
#include "tree/access.h"
#include "tree/constant.h"
#include "tree/edit.h"

#include <inttypes.h>

#define remark_on(simplifier, statement, format, ...)                                                        \
    remark((simplifier)->rewrite, (statement)->span, "%s" format, (simplifier)->where, __VA_ARGS__)

static Statement *statement_of(const Simplifier *simplifier, const Value *value) {
    return &simplifier->function->body.items[value->place];
}

static Text opcode_of(const Simplifier *simplifier, const Value *value) {
    return name_text(simplifier->rewrite->module, statement_of(simplifier, value)->name);
}

static const char *number_text(const Simplifier *simplifier, uint64_t number, unsigned bits, bool is_signed) {
    Arena *arena = simplifier->analyser->function_arena;
    if (!diagnostics_want(simplifier->rewrite->diagnostics, DIAGNOSTIC_REMARK))
        return "";
    return is_signed ? arena_format(arena, "%" PRId64, sign_extended(number, bits))
                     : arena_format(arena, "%" PRIu64, number);
}

static void replace(Simplifier *simplifier, const Value *value, Sequence *sequence, const Term *result) {
    sequence_replace(sequence, result, simplifier->temporaries, &simplifier->function->body, value->place);
    simplifier->changes++;
}

const Term *move_of_constant(Sequence *sequence, const Value *value) {
    uint64_t constant = value->range.low;
    bool is_float = value->is_float || value->operation.result_float;
    if (is_float && !float_is_nan(constant, value->bits))
        return term_of_instruction(sequence, "mov.f", value->bits,
                                   term_of_float(sequence, constant, value->bits), NULL, NULL);
    bool is_signed = value->operation.result_signed && value->bits > 1;
    const char *integer_move = is_signed ? "mov.s" : "mov.u";
    return term_of_instruction(sequence, is_float ? "mov.b" : integer_move, value->bits,
                               term_of_constant(sequence, constant, value->bits, is_signed), NULL, NULL);
}

static void replace_with_constant(Simplifier *simplifier, const Value *value) {
    Sequence sequence = {.module = simplifier->rewrite->module};
    const Term *move = move_of_constant(&sequence, value);
    Text literal = operand_text(sequence.module, &move->sources[0]->operand);
    if (value->bits == 1)
        literal = value->range.low ? TEXT("true") : TEXT("false");
    remark_on(simplifier, statement_of(simplifier, value), "simplified %.*s: it always gives %.*s",
              TEXT_ARG(opcode_of(simplifier, value)), TEXT_ARG(literal));
    replace(simplifier, value, &sequence, move);
}

static void replace_with_source(Simplifier *simplifier, const Value *value, unsigned source) {
    const Statement *statement = statement_of(simplifier, value);
    const Operand *kept = statement_operand(statement, 1 + source);
    if (!operand_is_leaf(kept))
        return;
    Sequence sequence = {.module = simplifier->rewrite->module};
    remark_on(simplifier, statement, "simplified %.*s: it always gives %.*s",
              TEXT_ARG(opcode_of(simplifier, value)), TEXT_ARG(operand_text(sequence.module, kept)));
    replace(simplifier, value, &sequence,
            term_of_instruction(&sequence, value->operation.is_float ? "mov.f" : "mov.b", value->bits,
                                term_of_leaf(&sequence, *kept, value->bits), NULL, NULL));
}

/* The rounding stays, or ptxas could fuse the product with an addition. */
static void simplify_float_division(Simplifier *simplifier, const Value *value) {
    Module *module = simplifier->rewrite->module;
    const Statement *statement = statement_of(simplifier, value);
    const Value *divisor = value_source(simplifier->graph, value, 1);
    const Operand *dividend = statement_operand(statement, 1);
    uint64_t reciprocal;
    if (!value_is_constant(divisor) || !operand_is_leaf(dividend) ||
        !instruction_has(statement_instruction(module, statement), ".rn|.rz|.rm|.rp") ||
        !float_exact_reciprocal(divisor->range.low, value->bits, &reciprocal))
        return;
    remark_on(simplifier, statement, "simplified %.*s: its divisor is always a power of two",
              TEXT_ARG(opcode_of(simplifier, value)));
    Sequence sequence = {.module = module};
    const char *opcode = arena_format(simplifier->analyser->function_arena, "mul%.*s",
                                      TEXT_ARG(name_suffix(module, statement->name)));
    Term product = {.opcode = module_name(module, opcode),
                    .sources = {term_of_leaf(&sequence, *dividend, value->bits),
                                term_of_float(&sequence, reciprocal, value->bits)}};
    Statement last = sequence_last(&sequence, &product, statement, *statement_operand(statement, 0));
    edit_replace_statement(&simplifier->function->body, statement_of(simplifier, value), last);
    simplifier->changes++;
}

static void simplify_division(Simplifier *simplifier, const Value *value) {
    Rewrite *rewrite = simplifier->rewrite;
    const Statement *statement = statement_of(simplifier, value);
    const Operand *dividend = statement_operand(statement, 1);
    uint64_t divisor = value_source(simplifier->graph, value, 1)->range.low;
    Text opcode = opcode_of(simplifier, value);
    if (!divisor || !operand_is_identifier(dividend)) {
        remark_on(simplifier, statement, "%.*s was not simplified: %s", TEXT_ARG(opcode),
                  divisor ? "its dividend is an expression" : "it divides by zero");
        return;
    }
    remark_on(simplifier, statement, "simplified %.*s: its divisor is always %s", TEXT_ARG(opcode),
              number_text(simplifier, divisor, value->bits, value->operation.is_signed));
    Sequence sequence = {.module = rewrite->module};
    Range range = range_truncate(value_source(simplifier->graph, value, 0)->range, value->bits);
    replace(simplifier, value, &sequence,
            division_expand(&sequence, value->operation, term_of_leaf(&sequence, *dividend, value->bits),
                            range, value_source(simplifier->graph, value, 0)->is_narrow, divisor));
}

/* ptxas works out a float conversion by itself. */
static bool is_best_left(const Simplifier *simplifier, const Value *value) {
    const Operand *source = statement_operand(statement_of(simplifier, value), 1);
    uint64_t literal;
    return value->operation.kind == OPERATION_FLOAT_CONVERT ||
           (value->operation.kind == OPERATION_MOVE &&
            (source->kind == OPERAND_FLOAT ||
             operand_integer(simplifier->rewrite->module, source, &literal)));
}

static Gain gain_of(const Simplifier *simplifier, const Value *value) {
    const Value *a = value_source(simplifier->graph, value, 0),
                *b = value_source(simplifier->graph, value, 1);
    const Value *choice = value_source(simplifier->graph, value, 2);
    if (value->reach & REACH_FOLDED)
        return is_best_left(simplifier, value) ? GAIN_NONE : GAIN_CONSTANT;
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
    size_t changes = simplifier->changes;
    if (gain == GAIN_CONSTANT && value_is_constant(value))
        replace_with_constant(simplifier, value);
    else if (gain == GAIN_FIRST || gain == GAIN_SECOND)
        replace_with_source(simplifier, value, gain == GAIN_SECOND);
    else if (divides_by_constant(simplifier->graph, value))
        simplify_division(simplifier, value);
    else if (value->operation.kind == OPERATION_FLOAT_DIVIDE)
        simplify_float_division(simplifier, value);
    if (operation_divides(value->operation) || value->operation.kind == OPERATION_FLOAT_DIVIDE)
        simplifier->rewrite->counts.divisions_simplified += simplifier->changes != changes && !value->is_dead;
}

void decide_guard(Simplifier *simplifier, Statement *statement, bool holds) {
    StatementList *body = &simplifier->function->body;
    uint32_t guard_nodes = operand_size(statement->operands);
    simplifier->changes++;
    if (holds)
        edit_replace_statement(body, statement,
                               make_statement(simplifier->rewrite->module, STATEMENT_INSTRUCTION,
                                              statement->name, statement->operands + guard_nodes,
                                              statement->node_count - guard_nodes, statement->span));
    else
        edit_remove_statement(body, statement);
}

static void remove_bypass(Simplifier *simplifier, const Value *branch) {
    StatementList *body = &simplifier->function->body;
    bool is_decided = simplifier->graph->premises.reaches_all && value_is_constant(branch);
    const Edge *edge =
        is_decided ? NULL : bypass_wide_edge(simplifier->graph, simplifier->analyser, body, branch);
    if (!edge)
        return;
    Statement *statement = &body->items[edge->from->end - 1];
    remark_on(simplifier, statement, "%s",
              "removed the way round a 64-bit division, whose divisor is now known");
    decide_guard(simplifier, statement, !edge->falls_through);
}

void remark_limits(const Simplifier *simplifier) {
    const Function *function = simplifier->function;
    Rewrite *rewrite = simplifier->rewrite;
    Text name = name_text(rewrite->module, function->name);
    if (simplifier->graph->flow.obscure)
        remark(rewrite, simplifier->graph->flow.obscure->span,
               "'%.*s' was not simplified: it is not known where this may jump", TEXT_ARG(name));
    if (simplifier->graph->is_partial)
        remark(rewrite, function->name_span,
               "%s'%.*s' was simplified only in part: too many registers meet at too many joins",
               simplifier->where, TEXT_ARG(name));
}

void simplify_values(Simplifier *simplifier) {
    for_each_item (value, &simplifier->graph->values) {
        if (value->part == PART_RESULT && value->is_set)
            simplify_instruction(simplifier, value);
        else if (value->operation.kind == OPERATION_BRANCH && simplifier->graph->premises.finds_homes)
            remove_bypass(simplifier, value);
    }
}
