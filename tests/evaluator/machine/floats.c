#include "floats.h"

#include <fenv.h>
#include <math.h>

typedef union {
    uint32_t bits;
    float value;
} Single;

typedef union {
    uint64_t bits;
    double value;
} Double;

static float flushed(float value, uint64_t mode) {
    return mode & MODE_FLUSH && fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static double value_of(const Instruction *at, uint64_t bits) {
    return at->bits == 32 ? flushed((Single){.bits = bits}.value, at->mode) : (Double){.bits = bits}.value;
}

/* Every NaN becomes the same one, as on a GPU in 32 bits, so a copy of the bits is not a product by 1. */
static uint64_t bits_of(long double value, unsigned bits, uint64_t mode) {
    if (mode & MODE_SATURATE)
        value = value > 0 ? fminl(value, 1) : 0;
    if (isnan(value))
        return UINT64_MAX >> (65 - bits);
    return bits == 32 ? (Single){.value = flushed((float)value, mode)}.bits
                      : (Double){.value = (double)value}.bits;
}

static void begin_rounding(const Instruction *at) {
    static const int directions[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (at->mode & MODE_ROUNDING)
        fesetround(directions[at->mode & MODE_ROUNDING]);
}

static uint64_t end_rounding(const Instruction *at, volatile uint64_t result) {
    if (at->mode & MODE_ROUNDING)
        fesetround(FE_TONEAREST);
    return result;
}

/* A double has over twice the digits of a float, so rounding twice is harmless in all of these but fma. */
static double compute(Arithmetic what, unsigned bits, volatile double a, volatile double b, double c) {
    switch (what) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case FUSED:
        return bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case ROOT:
        return sqrt(a);
    case LEAST:
        return fmin(a, b);
    case GREATEST:
        return fmax(a, b);
    case NEGATE:
        return -a;
    default:
        return fabs(a);
    }
}

uint64_t float_arithmetic(Arithmetic what, const Instruction *at, uint64_t a, uint64_t b, uint64_t c) {
    begin_rounding(at);
    double value = compute(what, at->bits, value_of(at, a), value_of(at, b), value_of(at, c));
    return end_rounding(at, bits_of(value, at->bits, at->mode));
}

unsigned float_order(const Instruction *at, uint64_t a, uint64_t b) {
    double left = value_of(at, a), right = value_of(at, b);
    return (left < right) | (left == right) << 1 | (left > right) << 2 | isunordered(left, right) << 3;
}

uint64_t float_from_integer(const Instruction *at, __int128 a) {
    begin_rounding(at);
    volatile long double exact = (long double)a;
    return end_rounding(at, bits_of(exact, at->bits, at->mode));
}

static double whole(const Instruction *at, double value) {
    static double (*const ways[])(double) = {nearbyint, trunc, floor, ceil};
    return ways[at->mode & MODE_ROUNDING](value);
}

__int128 float_to_integer(const Instruction *at, uint64_t a) {
    double value = whole(at, value_of(at, a));
    return isnan(value) ? 0 : (__int128)fmax(-0x1p65, fmin(value, 0x1p65));
}

uint64_t float_to_float(const Instruction *at, uint64_t a, bool to_whole) {
    volatile double value = to_whole ? whole(at, value_of(at, a)) : value_of(at, a);
    begin_rounding(at);
    return end_rounding(at, bits_of(value, __builtin_popcountll(at->result.mask), at->mode));
}

uint64_t float_from_hash(uint64_t hash, unsigned bits) {
    return bits_of(ldexp((int32_t)(hash >> 32), -29), bits, 0);
}
