/* After Granlund and Montgomery, "Division by invariant integers using multiplication".
 *
 * Let m be 2^k / d rounded up, and e = m d - 2^k. Then x m / 2^k is above x / d by x e / (d 2^k), which
 * cannot carry it to the next integer while x e < 2^k. So a smaller dividend allows a smaller k. */
#include "rewrite/division.h"

typedef unsigned __int128 Wide;

typedef struct {
    bool wants_remainder;
    bool may_be_negative; /* the dividend */
    uint64_t largest;     /* of the dividend's magnitude */
    uint64_t divisor;     /* its magnitude */
} Problem;

typedef struct {
    Wide multiplier; /* it may have one bit more than a register */
    unsigned shift;  /* k, less the bits of a register */
} Reciprocal;

static bool is_power_of_two(uint64_t value) {
    return !(value & (value - 1));
}

static unsigned trailing_zeros(uint64_t value) {
    return (unsigned)__builtin_ctzll(value);
}

/* The one with the least shift. `divisor` is no power of two, so the shift is at most its length. */
static Reciprocal reciprocal_of(uint64_t divisor, uint64_t largest, unsigned bits, bool is_signed) {
    for (unsigned shift = 0;; shift++) {
        Wide below_power = ~(Wide)0 >> (128 - bits - shift);
        Wide excess = divisor - 1 - below_power % divisor;
        /* The largest signed magnitude is negative, and there x e may equal 2^k. */
        if (excess * largest - is_signed <= below_power)
            return (Reciprocal){below_power / divisor + 1, shift};
    }
}

static const Term *apply(Sequence *sequence, const char *opcode, const Term *a, const Term *b) {
    return term_of_instruction(sequence, opcode, a->bits, a, b, NULL);
}

static const Term *apply_constant(Sequence *sequence, const char *opcode, const Term *a, uint64_t constant,
                                  bool is_signed) {
    return apply(sequence, opcode, a, term_of_constant(sequence, constant, a->bits, is_signed));
}

static const Term *shift_right(Sequence *sequence, const Term *a, unsigned amount, bool is_signed) {
    return amount ? apply_constant(sequence, is_signed ? "shr.s" : "shr.u", a, amount, false) : a;
}

static const Term *unsigned_quotient(Sequence *sequence, const Term *x, uint64_t largest, uint64_t divisor) {
    Reciprocal reciprocal = reciprocal_of(divisor, largest, x->bits, false);
    bool fits = !(reciprocal.multiplier >> x->bits);
    unsigned zeros = trailing_zeros(divisor);
    if (!fits && zeros)
        return unsigned_quotient(sequence, shift_right(sequence, x, zeros, false), largest >> zeros,
                                 divisor >> zeros);
    const Term *high = apply_constant(sequence, "mul.hi.u", x, (uint64_t)reciprocal.multiplier, false);
    if (fits)
        return shift_right(sequence, high, reciprocal.shift, false);
    /* The multiplier's top bit adds x. (x + high) / 2 is taken in a way that cannot overflow. */
    const Term *half = shift_right(sequence, apply(sequence, "sub.s", x, high), 1, false);
    return shift_right(sequence, apply(sequence, "add.s", half, high), reciprocal.shift - 1, false);
}

static const Term *signed_quotient(Sequence *sequence, const Term *x, uint64_t largest, uint64_t divisor) {
    Reciprocal reciprocal = reciprocal_of(divisor, largest, x->bits, true);
    const Term *high = apply_constant(sequence, "mul.hi.s", x, (uint64_t)reciprocal.multiplier, true);
    if (reciprocal.multiplier >> (x->bits - 1))
        high = apply(sequence, "add.s", high, x); /* the multiplier was taken as negative */
    const Term *is_negative = shift_right(sequence, high, x->bits - 1, false);
    return apply(sequence, "add.s", shift_right(sequence, high, reciprocal.shift, true), is_negative);
}

static const Term *by_power_of_two(Sequence *sequence, const Term *x, Problem problem) {
    unsigned zeros = trailing_zeros(problem.divisor);
    if (!problem.may_be_negative)
        return problem.wants_remainder ? apply_constant(sequence, "and.b", x, problem.divisor - 1, false)
                                       : shift_right(sequence, x, zeros, false);
    /* A negative dividend is first raised by the divisor less 1. */
    const Term *sign = zeros > 1 ? shift_right(sequence, x, x->bits - 1, true) : x;
    const Term *raised = apply(sequence, "add.s", x, shift_right(sequence, sign, x->bits - zeros, false));
    if (!problem.wants_remainder)
        return shift_right(sequence, raised, zeros, true);
    return apply(sequence, "sub.s", x, apply_constant(sequence, "and.b", raised, -problem.divisor, true));
}

static const Term *by_reciprocal(Sequence *sequence, const Term *x, Problem problem) {
    const Term *quotient = (problem.may_be_negative ? signed_quotient : unsigned_quotient)(
        sequence, x, problem.largest, problem.divisor);
    if (!problem.wants_remainder)
        return quotient;
    const Term *factor = term_of_constant(sequence, -problem.divisor, x->bits, true);
    return term_of_instruction(sequence, "mad.lo.s", x->bits, quotient, factor, x);
}

/* The hardware multiplies 32 bits, so that width is used whenever the dividend fits it. */
static const Term *in_32_bits(Sequence *sequence, const Term *x, Problem problem) {
    const char *there = problem.may_be_negative ? "cvt.s32.s" : "cvt.u32.u";
    const char *widening = problem.may_be_negative ? "cvt.s64.s" : "cvt.u64.u";
    const char *back = x->bits == 16 ? "cvt.u16.u" : widening;
    const Term *result =
        by_reciprocal(sequence, term_of_instruction(sequence, there, 32, x, NULL, NULL), problem);
    return term_of_instruction(sequence, back, x->bits, result, NULL, NULL);
}

static const Term *by_magnitude(Sequence *sequence, const Term *x, Problem problem) {
    if (problem.divisor == 1)
        return problem.wants_remainder ? term_of_constant(sequence, 0, x->bits, false) : x;
    if (problem.largest < problem.divisor)
        return problem.wants_remainder ? x : term_of_constant(sequence, 0, x->bits, false);
    if (is_power_of_two(problem.divisor))
        return by_power_of_two(sequence, x, problem);
    if (x->bits != 32 && problem.largest <= UINT32_MAX)
        return in_32_bits(sequence, x, problem);
    return by_reciprocal(sequence, x, problem);
}

const Term *division_expand(Sequence *sequence, Operation operation, const Term *dividend, Range range,
                            bool is_narrow, uint64_t divisor) {
    uint64_t most_positive = all_ones(operation.bits - 1);
    bool divisor_is_negative = operation.is_signed && divisor > most_positive;
    Problem problem = {
        .wants_remainder = operation.kind == OPERATION_REMAINDER,
        .may_be_negative = operation.is_signed && range.high > most_positive,
        .divisor = divisor_is_negative ? -divisor & all_ones(operation.bits) : divisor,
    };
    uint64_t most_negative = (is_narrow && operation.bits == 64 ? INT32_MAX : most_positive) + 1;
    problem.largest = problem.may_be_negative ? most_negative : range.high;
    const Term *result = by_magnitude(sequence, dividend, problem);
    return divisor_is_negative && !problem.wants_remainder ? apply(sequence, "neg.s", result, NULL) : result;
}
