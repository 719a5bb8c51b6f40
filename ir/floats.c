#include "ir/floats.h"

/* A float that is neither subnormal, infinite nor a NaN: (-1)^sign * mantissa * 2^exponent. */
typedef struct {
    uint64_t sign, mantissa;
    int exponent;
} Number;

static unsigned fraction_bits(unsigned bits) {
    return bits == 32 ? 23 : 52;
}

static int bias(unsigned bits) {
    return bits == 32 ? 127 : 1023;
}

static uint64_t fraction_of(uint64_t value, unsigned bits) {
    return value & (((uint64_t)1 << fraction_bits(bits)) - 1);
}

static int biased_exponent(uint64_t value, unsigned bits) {
    return (int)(value >> fraction_bits(bits)) & (2 * bias(bits) + 1);
}

static bool unpack(uint64_t value, unsigned bits, Number *number) {
    int exponent = biased_exponent(value, bits);
    uint64_t leading_one = (uint64_t)(exponent != 0) << fraction_bits(bits);
    *number = (Number){value >> (bits - 1), fraction_of(value, bits) | leading_one,
                       exponent - bias(bits) - (int)fraction_bits(bits)};
    return exponent ? exponent <= 2 * bias(bits) : !number->mantissa;
}

static bool pack(Number number, unsigned bits, uint64_t *value) {
    *value = number.sign << (bits - 1);
    if (!number.mantissa)
        return true;
    int zeros = __builtin_clzll(number.mantissa), exponent = number.exponent + 63 - zeros + bias(bits);
    uint64_t fraction = number.mantissa << zeros << 1;
    if (exponent < 1 || exponent > 2 * bias(bits) || fraction << fraction_bits(bits))
        return false;
    *value |= (uint64_t)exponent << fraction_bits(bits) | fraction >> (64 - fraction_bits(bits));
    return true;
}

bool float_literal_bits(Text literal, unsigned bits, uint64_t *value) {
    if (bits < 32 || literal.length != 2 + bits / 4 || literal.data[0] != '0' ||
        tolower((unsigned char)literal.data[1]) != (bits == 32 ? 'f' : 'd'))
        return false;
    *value = 0;
    for (size_t i = 2; i < literal.length; i++) {
        int digit = tolower((unsigned char)literal.data[i]);
        *value = *value << 4 | (uint64_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

bool float_is_nan(uint64_t value, unsigned bits) {
    return biased_exponent(value, bits) > 2 * bias(bits) && fraction_of(value, bits);
}

bool float_convert_exactly(Operation conversion, uint64_t source, uint64_t *result) {
    uint64_t top_bit = (uint64_t)1 << (conversion.bits - 1);
    bool is_negative = conversion.is_signed && source >= top_bit;
    Number number = {is_negative, is_negative ? 2 * top_bit - source : source, 0};
    return conversion.result_float && !conversion.saturates &&
           (!conversion.is_float || unpack(source, conversion.bits, &number)) &&
           pack(number, conversion.result_bits, result);
}

bool float_exact_reciprocal(uint64_t value, unsigned bits, uint64_t *reciprocal) {
    Number number;
    return unpack(value, bits, &number) && number.mantissa && !fraction_of(value, bits) &&
           pack((Number){number.sign, 1, -number.exponent - (int)fraction_bits(bits)}, bits, reciprocal);
}
