#include "ir/bit_operations.h"

#include "ir/floats.h"

enum { MAX_FIELD_OPERAND = 255 };

static uint64_t reversed(uint64_t value, unsigned bits) {
    uint64_t result = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        result = result << 1 | (value >> bit & 1);
    return result;
}

static uint64_t found_bit(Operation operation, uint64_t value) {
    if (operation.is_signed && sign_extended(value, operation.bits) < 0)
        value = ~value & all_ones(operation.bits);
    if (!value)
        return UINT64_MAX;
    return operation.is_left ? operation.bits - bit_length(value) : bit_length(value) - 1;
}

static uint64_t product_of_24(Operation operation, uint64_t a, uint64_t b) {
    uint64_t product = extended(a, 24, operation.is_signed) * extended(b, 24, operation.is_signed);
    return operation.high_half ? product >> 16 : product;
}

static uint64_t inserted(uint64_t field, uint64_t base, uint64_t start, uint64_t length) {
    if (start >= 64)
        return base;
    uint64_t mask = all_ones((unsigned)length) << start;
    return (base & ~mask) | (field << start & mask);
}

static uint64_t permuted(uint64_t bytes, uint64_t selector) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> 8 * (selector & 7) & 0xFF;
        result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
    }
    return result;
}

static uint64_t from_truth_table(uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* A count of bits under .clamp or .wrap. */
static unsigned amount(Operation operation, uint64_t count) {
    return operation.clamps && count >= 32 ? 32 : count & 31;
}

/* The signs of the two sources are those of the two types. */
static uint64_t dot_product(Operation operation, uint64_t a, uint64_t b, unsigned count) {
    unsigned width = 32 / count;
    uint64_t sum = 0;
    b >>= operation.high_half ? 16 : 0;
    for (unsigned i = 0; i < count; i++)
        sum += extended(a >> width * i, width, operation.result_signed) *
               extended(b >> 8 * i, 8, operation.is_signed);
    return sum;
}

static uint64_t distance(Operation operation, uint64_t a, uint64_t b) {
    bool is_less =
        operation.is_signed ? sign_extended(a, operation.bits) < sign_extended(b, operation.bits) : a < b;
    return is_less ? b - a : a - b;
}

static bool shuffle_bits(Operation operation, const uint64_t *sources, uint64_t *result) {
    uint64_t a = sources[0], b = sources[1], c = sources[2], d = sources[3], pair = b << 32 | a;
    switch (operation.kind) {
    case OPERATION_INSERT:
        *result = inserted(a, b, c, d);
        return (c | d) <= MAX_FIELD_OPERAND;
    case OPERATION_PERMUTE:
        *result = permuted(pair, c);
        return true;
    case OPERATION_TRUTH_TABLE:
        *result = from_truth_table(a, b, c, d);
        return true;
    case OPERATION_FUNNEL_SHIFT:
        *result = pair >> (operation.is_left ? 32 - amount(operation, c) : amount(operation, c));
        return true;
    case OPERATION_EXTEND:
        *result = amount(operation, b) ? extended(a, amount(operation, b), operation.is_signed) : 0;
        return true;
    case OPERATION_MASK:
        *result = all_ones(amount(operation, b)) << amount(operation, a);
        return true;
    default:
        return false;
    }
}

bool bit_operation_compute(Operation operation, const uint64_t sources[MAX_SOURCES], uint64_t *result) {
    uint64_t a = sources[0], b = sources[1], c = sources[2];
    switch (operation.kind) {
    case OPERATION_COUNT_ONES:
        *result = (uint64_t)__builtin_popcountll(a);
        return true;
    case OPERATION_COUNT_ZEROS:
        *result = operation.bits - bit_length(a);
        return true;
    case OPERATION_REVERSE:
        *result = reversed(a, operation.bits);
        return true;
    case OPERATION_FIND_BIT:
        *result = found_bit(operation, a);
        return true;
    case OPERATION_MULTIPLY_24:
    case OPERATION_MULTIPLY_ADD_24:
        *result = product_of_24(operation, a, b) + (operation.kind == OPERATION_MULTIPLY_24 ? 0 : c);
        return true;
    case OPERATION_DISTANCE:
        *result = c + distance(operation, a, b);
        return true;
    case OPERATION_DOT_4:
    case OPERATION_DOT_2:
        *result = c + dot_product(operation, a, b, operation.kind == OPERATION_DOT_4 ? 4 : 2);
        return true;
    case OPERATION_FLOAT_CONVERT:
        return float_convert_exactly(operation, a, result);
    default:
        return shuffle_bits(operation, sources, result);
    }
}
