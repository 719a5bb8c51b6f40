#include "rewrite/range_gains.h"

#include "tree/constant.h"

/* ptxas knows which high bits of %tid are 0, and decides ==, !=, < and >= from that, but not > and <=. */
static bool ptxas_decides(Operation compare, Range a, Range b) {
    bool parts_equal_from_less = !(compare.orders & ORDER_LESS) != !(compare.orders & ORDER_EQUAL);
    return parts_equal_from_less && range_is_constant(b) && b.low > all_ones(bit_length(a.high));
}

Gain range_gain(Operation operation, Range a, Range b) {
    bool may_be_negative = operation.is_signed && (a.high | b.high) > all_ones(operation.bits - 1);
    switch (operation.kind) {
    case OPERATION_COMPARE: {
        Range sources[MAX_SOURCES] = {a, b, range_full(1)};
        bool is_decided = range_is_constant(range_compute(operation, sources, operation.result_bits));
        return is_decided && !ptxas_decides(operation, a, b) ? GAIN_CONSTANT : GAIN_NONE;
    }
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        if (may_be_negative || (a.high > b.low && b.high > a.low))
            return GAIN_NONE;
        return (a.high <= b.low) == (operation.kind == OPERATION_MINIMUM) ? GAIN_FIRST : GAIN_SECOND;
    case OPERATION_AND:
        if (operation.bits == 1)
            return GAIN_NONE;
        if (mask_keeps(b, a))
            return GAIN_FIRST;
        return mask_keeps(a, b) ? GAIN_SECOND : GAIN_NONE;
    default:
        return GAIN_NONE;
    }
}

/* All zeros if nothing is known. */
typedef struct {
    Range range;
    bool is_set, is_reached;
} Estimate;

typedef struct {
    Analyser *analyser;
    const Facts *facts;
    VECTOR(Estimate) estimates; /* by Binding.index */
} Survey;

static Estimate *estimate_at(Survey *survey, uint32_t index) {
    while (survey->estimates.count <= index)
        VECTOR_PUSH(survey->analyser->function_arena, &survey->estimates, (Estimate){0});
    return &survey->estimates.items[index];
}

static Estimate estimate_of(Survey *survey, const Operand *operand) {
    const Module *module = survey->analyser->module;
    uint64_t literal;
    if (!operand_is_identifier(operand))
        return operand_integer(module, operand, &literal) ? (Estimate){range_of(literal), .is_set = true}
                                                          : (Estimate){0};
    if (operand->kind == OPERAND_REGISTER || !name_facts(module, operand->value)->special)
        return *estimate_at(survey, scope_find(survey->analyser->walker, operand).index);
    int component = name_component(module, operand->value);
    const Range *range = facts_of_special(survey->facts, name_facts(module, operand->value)->base, component);
    if (!range && component == COMPONENT_NONE)
        range = facts_of_special(survey->facts, name_facts(module, operand->value)->base, 0);
    return range ? (Estimate){*range, true, true} : (Estimate){0};
}

static bool names_a_reached_value(Survey *survey, const Statement *statement) {
    for_each_node (node, statement)
        if (operand_is_identifier(node) && estimate_of(survey, node).is_reached)
            return true;
    return false;
}

/* Whether it has a result and sources with no lists among them, and its result is all of a register. */
static bool is_plain(const Module *module, const Statement *statement, const Operand *result,
                     Operation operation) {
    return statement->operands + statement->node_count - result == 1 + operation.source_count &&
           operation.lanes == 1 && operand_is_identifier(result) &&
           (result->kind == OPERAND_REGISTER || name_component(module, result->value) == COMPONENT_NONE);
}

/* Whether it can give anything, once one of its sources can be anything. */
static bool operation_is_linear(Operation operation) {
    return operation.kind == OPERATION_ADD || operation.kind == OPERATION_SUBTRACT ||
           operation.kind == OPERATION_MOVE || operation.kind == OPERATION_XOR;
}

static bool instruction_may_pay(Survey *survey, const Statement *statement, Operation operation) {
    const Operand *result =
        statement->operands + (statement->guarded ? operand_size(statement->operands) : 0);
    if (!is_plain(survey->analyser->module, statement, result, operation))
        return names_a_reached_value(survey, statement);
    Range ranges[MAX_SOURCES] = {0};
    bool is_reached = false;
    for (unsigned i = 0; i < operation.source_count; i++) {
        Estimate source = estimate_of(survey, result + 1 + i);
        unsigned bits = operation_source_bits(operation, i);
        if (!source.is_set && operation_is_linear(operation))
            return false;
        ranges[i] = source.is_set ? range_truncate(source.range, bits) : range_full(bits);
        is_reached |= source.is_reached;
    }
    if (is_reached &&
        (operation_divides(operation) ? range_is_constant(ranges[1])
                                      : range_gain(operation, ranges[0], ranges[1]) != GAIN_NONE))
        return true;
    Range range = range_compute(operation, ranges, operation.result_bits);
    bool is_set = !range_equals(range, range_full(operation.result_bits));
    if (is_set)
        *estimate_at(survey, scope_find(survey->analyser->walker, result).index) =
            (Estimate){range, true, is_reached};
    return false;
}

static bool has_a_constant(const Facts *facts) {
    for_each_item (fact, &facts->specials)
        if (range_is_constant(fact->range))
            return true;
    return false;
}

bool facts_may_pay(Analyser *analyser, Function *function, const Facts *facts) {
    if (!facts->specials.count || has_a_constant(facts))
        return facts->specials.count;
    Survey survey = {analyser, .facts = facts};
    arena_reset(analyser->function_arena);
    scope_enter(analyser->walker, function);
    for_each_statement (statement, &function->body) {
        if (statement->kind != STATEMENT_INSTRUCTION) {
            scope_step(analyser->walker, statement);
            continue;
        }
        Operation operation = analyser_operation(analyser, statement);
        if (operation_is_computed(operation) && !operation_serves_arguments(operation) &&
            instruction_may_pay(&survey, statement, operation))
            return true;
    }
    return false;
}
