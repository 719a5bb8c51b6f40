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

enum { MAX_COPIES = 8 };

/* The latest registers that were given a component of %tid, by spelling alone. */
typedef struct {
    struct {
        Text name;
        Range range;
    } items[MAX_COPIES];
    size_t count, next;
} Copies;

static void note_copy(const Module *module, Copies *copies, const Statement *move, const uint16_t block[3]) {
    const Operand *source = &move->operands[move->node_count - 1], *result = source - 1;
    if (source->kind != OPERAND_NAME || name_facts(module, source->value)->special != SPECIAL_TID)
        return;
    int component = name_component(module, source->value);
    if (component < 0 || component >= 3 || !block[component] || !operand_is_identifier(result))
        return;
    size_t slot = copies->next++ % MAX_COPIES;
    copies->items[slot].name = operand_text(module, result);
    copies->items[slot].range = (Range){0, block[component] - 1U};
    copies->count += copies->count < MAX_COPIES;
}

static bool gains_from_copy(const Module *module, const Copies *copies, const Statement *statement,
                            Operation operation) {
    const Operand *second = &statement->operands[statement->node_count - 1], *first = second - 1;
    uint64_t literal;
    if (second->kind != OPERAND_INTEGER || !operand_is_identifier(first))
        return false;
    for_each_item (copy, copies)
        if (text_equals(copy->name, operand_text(module, first)) && operand_integer(module, second, &literal))
            return range_gain(operation, copy->range, range_of(literal & all_ones(operation.bits))) !=
                   GAIN_NONE;
    return false;
}

bool ranges_may_pay(Analyser *analyser, const Function *function, const uint16_t block[3]) {
    const uint32_t candidates =
        1U << OPERATION_COMPARE | 1U << OPERATION_MINIMUM | 1U << OPERATION_MAXIMUM | 1U << OPERATION_AND;
    _Static_assert(OPERATION_KIND_COUNT <= 32, "a kind is a bit of a word");
    if (!block[0] && !block[1] && !block[2])
        return false;
    Copies copies = {0};
    for_each_statement (statement, &function->body) {
        if (statement->kind != STATEMENT_INSTRUCTION || statement->node_count < 2)
            continue;
        Operation operation = analyser_operation(analyser, statement);
        if (operation.kind == OPERATION_MOVE && !statement->only_registers)
            note_copy(analyser->module, &copies, statement, block);
        else if (operation_divides(operation) ||
                 (candidates >> operation.kind & 1 && operation.bits == 32 &&
                  gains_from_copy(analyser->module, &copies, statement, operation)))
            return true;
    }
    return false;
}
