#include "rewrite/range_gains.h"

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
