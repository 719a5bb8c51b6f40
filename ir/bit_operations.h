/* The operations whose result is known only if all their sources are. */
#ifndef IR_BIT_OPERATIONS_H
#define IR_BIT_OPERATIONS_H

#include "ir/operation.h"

static inline uint64_t all_ones(unsigned bits) {
    return bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
}

static inline unsigned bit_length(uint64_t value) {
    return value ? 64U - (unsigned)__builtin_clzll(value) : 0;
}

static inline int64_t sign_extended(uint64_t value, unsigned bits) {
    return (int64_t)(value > all_ones(bits - 1) ? value | ~all_ones(bits) : value);
}

/* The low `bits` of the value, widened to 64. */
static inline uint64_t extended(uint64_t value, unsigned bits, bool is_signed) {
    value &= all_ones(bits);
    return is_signed ? (uint64_t)sign_extended(value, bits) : value;
}

/* Bits above the result's width mean nothing. False if the operation is another, or has no certain result. */
bool bit_operation_compute(Operation operation, const uint64_t sources[MAX_SOURCES], uint64_t *result);

#endif
