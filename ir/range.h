/* Arithmetic on ranges of integers. A constant is a range of one. */
#ifndef IR_RANGE_H
#define IR_RANGE_H

#include "ir/bit_operations.h"

/* Bit patterns read as unsigned, both ends included. The width is kept by whoever holds it. */
typedef struct {
    uint64_t low, high;
} Range;

static inline Range range_of(uint64_t constant) {
    return (Range){constant, constant};
}

static inline Range range_full(unsigned bits) {
    return (Range){0, all_ones(bits)};
}

static inline bool range_is_constant(Range range) {
    return range.low == range.high;
}

static inline bool range_equals(Range a, Range b) {
    return a.low == b.low && a.high == b.high;
}

static inline Range range_union(Range a, Range b) {
    return (Range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* The bits that are set in at least one of its values. */
static inline uint64_t range_possible_bits(Range range) {
    return range.high | all_ones(bit_length(range.low ^ range.high));
}

static inline bool mask_keeps(Range mask, Range value) {
    return range_is_constant(mask) && !(range_possible_bits(value) & ~mask.low);
}

/* What is left of it in its low bits. */
Range range_truncate(Range range, unsigned bits);
/* Every result that a computed operation can leave in a register of `register_bits`. */
Range range_compute(Operation operation, const Range sources[MAX_SOURCES], unsigned register_bits);

#endif
