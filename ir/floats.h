/* The little that is worked out of floats, all of it exact. They are held as their 32 or 64 bits. */
#ifndef IR_FLOATS_H
#define IR_FLOATS_H

#include "ir/operation.h"

/* Reads 0f3F800000 for 32 bits, or 0d3FF0000000000000 for 64. */
bool float_literal_bits(Text literal, unsigned bits, uint64_t *value);
bool float_is_nan(uint64_t value, unsigned bits);
/* False unless the result is a float, and no rounding or flushing can bear on it. */
bool float_convert_exactly(Operation conversion, uint64_t source, uint64_t *result);
/* False unless the value is a power of two, and both it and its reciprocal are normal. */
bool float_exact_reciprocal(uint64_t value, unsigned bits, uint64_t *reciprocal);

#endif
