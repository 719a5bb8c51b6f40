/* What each step computes. An operand is widened to the number that it stands for, and the result is cut to
 * size afterwards. The file that expands the table defines A, B, C, D and `at`. */
#pragma once

#include "floats.h"

typedef __int128 Number;
typedef unsigned __int128 Bits;

static inline Number magnitude(Number a) {
    return a < 0 ? -a : a;
}

static inline Number least(Number a, Number b) {
    return a < b ? a : b;
}

static inline Number greatest(Number a, Number b) {
    return a > b ? a : b;
}

static inline Number quotient(Number a, Number b) {
    uint64_t above = magnitude(a), below = magnitude(b);
    Number whole = (above | below) >> 32 ? above / below : (uint32_t)above / (uint32_t)below; /* quicker */
    return (a < 0) == (b < 0) ? whole : -whole;
}

static inline Number field(Number a, unsigned from, unsigned length, unsigned bits, bool is_signed) {
    uint64_t result = 0, bit = 0;
    for (unsigned i = 0; i < bits; i++) {
        if (i < length)
            bit = a >> least(from + i, bits) & 1;
        else if (!is_signed)
            bit = 0;
        result |= bit << i;
    }
    return result;
}

static inline Number inserted(uint64_t a, uint64_t into, unsigned from, unsigned length) {
    for (unsigned i = 0; i < length && from + i < 64; i++)
        into = (into & ~(1ull << (from + i))) | (a >> i & 1) << (from + i);
    return into;
}

static inline Number reversed(Number a, unsigned bits) {
    uint64_t result = 0;
    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

static inline Number leading_zeros(uint64_t a, unsigned bits) {
    return a ? __builtin_clzll(a) - (64 - bits) : bits;
}

static inline Number top_bit(Number a) {
    return 63 - leading_zeros(a < 0 ? ~a : a, 64);
}

static inline Number permuted(uint64_t bytes, unsigned selectors) {
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint32_t byte = bytes >> (selectors & 7) * 8 & 255;
        result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
    }
    return result;
}

static inline Number looked_up(uint32_t a, uint32_t b, uint32_t c, unsigned table) {
    uint32_t result = 0;
    for (unsigned i = 0; i < 32; i++)
        result |= (table >> ((a >> i & 1) * 4 + (b >> i & 1) * 2 + (c >> i & 1)) & 1) << i;
    return result;
}

static inline uint64_t address_of(uint64_t sum, uint64_t space) {
    return space ? space + (uint32_t)sum : sum;
}

/* Dividing by zero gives all ones, so that nothing may be assumed of it. */
#define COMPUTED(X)                                                                                          \
    X(mov, A)                                                                                                \
    X(add, A + B)                                                                                            \
    X(sub, A - B)                                                                                            \
    X(neg, -A)                                                                                               \
    X(abs, magnitude(A))                                                                                     \
    X(sad, magnitude(A - B) + C)                                                                             \
    X(carry, (A + B + C) >> at->bits)                                                                        \
    X(mad, ((Bits)A * B) + C)                                                                                \
    X(mad_hi, ((Bits)A * B >> at->bits) + C)                                                                 \
    X(div, B ? quotient(A, B) : -1)                                                                          \
    X(rem, B ? A - (quotient(A, B) * B) : -1)                                                                \
    X(min, least(A, B))                                                                                      \
    X(max, greatest(A, B))                                                                                   \
    X(and, (A & B))                                                                                          \
    X(or, A | B)                                                                                             \
    X(xor, A ^ B)                                                                                            \
    X(not, ~A)                                                                                               \
    X(cnot, !A)                                                                                              \
    X(shl, (Bits)A << least(B, 64))                                                                          \
    X(shr, A >> least(B, 64))                                                                                \
    X(bfe, field(A, B & 255, C & 255, at->bits, at->a.sign))                                                 \
    X(bfi, inserted(A, B, C & 255, D & 255))                                                                 \
    X(popc, __builtin_popcountll(A))                                                                         \
    X(clz, leading_zeros(A, at->bits))                                                                       \
    X(bfind, top_bit(A))                                                                                     \
    X(brev, reversed(A, at->bits))                                                                           \
    X(prmt, permuted(B << 32 | A, C))                                                                        \
    X(lop3, looked_up(A, B, C, D))                                                                           \
    X(selp, C ? A : B)                                                                                       \
    X(eq, A == B)                                                                                            \
    X(ne, A != B)                                                                                            \
    X(lt, A < B)                                                                                             \
    X(le, A <= B)                                                                                            \
    X(gt, A > B)                                                                                             \
    X(ge, A >= B)                                                                                            \
    X(float_add, float_arithmetic(ADD, at, A, B, 0))                                                         \
    X(float_sub, float_arithmetic(SUBTRACT, at, A, B, 0))                                                    \
    X(float_mul, float_arithmetic(MULTIPLY, at, A, B, 0))                                                    \
    X(float_div, float_arithmetic(DIVIDE, at, A, B, 0))                                                      \
    X(float_fma, float_arithmetic(FUSED, at, A, B, C))                                                       \
    X(float_sqrt, float_arithmetic(ROOT, at, A, 0, 0))                                                       \
    X(float_min, float_arithmetic(LEAST, at, A, B, 0))                                                       \
    X(float_max, float_arithmetic(GREATEST, at, A, B, 0))                                                    \
    X(float_neg, float_arithmetic(NEGATE, at, A, 0, 0))                                                      \
    X(float_abs, float_arithmetic(MAGNITUDE, at, A, 0, 0))                                                   \
    X(float_compare, !!(float_order(at, A, B) & C))                                                          \
    X(float_from_integer, float_from_integer(at, A))                                                         \
    X(float_to_integer, float_to_integer(at, A))                                                             \
    X(float_to_float, float_to_float(at, A, B))                                                              \
    X(float_from_hash, float_from_hash(A, at->bits))                                                         \
    X(scramble, scramble(scramble(A) + B))                                                                   \
    X(address, ADDRESS)

/* A load or store is at A + B, within the space C if that is given. A store's value is D. */
#define ADDRESS address_of(A + B, C)
#define OPERATIONS(X)                                                                                        \
    COMPUTED(X) X(load, ) X(store, ) X(branch_if_equal, ) X(barrier, ) X(print, ) X(trap, ) X(exit, )

#define AS_CONSTANT(name, value) DO_##name,
enum { OPERATIONS(AS_CONSTANT) OPERATION_COUNT };

static inline Number number_of(uint64_t value, Place place) {
    return (Number)((value & place.mask) ^ place.sign) - place.sign;
}

/* A result that is narrower than its register is extended, as its type says. */
static inline uint64_t fit(Number value, const Instruction *at) {
    Place type = at->result;
    if ((at->mode & (MODE_SATURATE | MODE_FLOAT)) == MODE_SATURATE)
        value = greatest(-(Number)type.sign, least(value, type.mask - type.sign));
    return number_of(value, type);
}
