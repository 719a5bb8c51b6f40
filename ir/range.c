/* Each operation is worked out on true integers, and then wrapped to the width of its result. */
#include "ir/range.h"

typedef __int128 Integer;

typedef struct {
    Integer low, high;
} Interval;

/* Wider than any register, so it wraps to all values. */
static const Interval anything = {-((Integer)1 << 64), (Integer)1 << 64};

static Integer lesser(Integer a, Integer b) {
    return a < b ? a : b;
}

static Integer greater(Integer a, Integer b) {
    return a > b ? a : b;
}

static Interval exactly(Integer value) {
    return (Interval){value, value};
}

static bool is_exact(Interval a) {
    return a.low == a.high;
}

static Interval hull(Integer a, Integer b, Integer c, Integer d) {
    return (Interval){lesser(lesser(a, b), lesser(c, d)), greater(greater(a, b), greater(c, d))};
}

static Interval limits_of(unsigned bits, bool is_signed) {
    Integer high = all_ones(bits - is_signed);
    return (Interval){is_signed ? -high - 1 : 0, high};
}

static Interval clamp(Interval a, Interval limits) {
    return (Interval){lesser(greater(a.low, limits.low), limits.high),
                      lesser(greater(a.high, limits.low), limits.high)};
}

static Interval interval_of(Range range, unsigned bits, bool is_signed) {
    if (!is_signed || range.high <= all_ones(bits - 1))
        return (Interval){range.low, range.high};
    if (range.low > all_ones(bits - 1))
        return (Interval){sign_extended(range.low, bits), sign_extended(range.high, bits)};
    return limits_of(bits, true);
}

static Range wrap(Interval a, unsigned bits) {
    if (a.low >> bits != a.high >> bits)
        return range_full(bits);
    return (Range){(uint64_t)a.low & all_ones(bits), (uint64_t)a.high & all_ones(bits)};
}

Range range_truncate(Range range, unsigned bits) {
    return range.high <= all_ones(bits) ? range : wrap((Interval){range.low, range.high}, bits);
}

static Interval sum(Interval a, Interval b) {
    return (Interval){a.low + b.low, a.high + b.high};
}

static Interval negation(Interval a) {
    return (Interval){-a.high, -a.low};
}

static Interval magnitude(Interval a) {
    return (Interval){greater(0, greater(a.low, -a.high)), greater(a.high, -a.low)};
}

/* The 64 bits of the product that start at bit `shift`. */
static Interval product(Interval a, Interval b, unsigned shift) {
    if (is_exact(a) && is_exact(b))
        return exactly((uint64_t)((unsigned __int128)a.low * (unsigned __int128)b.low >> shift));
    Integer largest;
    if (__builtin_mul_overflow(magnitude(a).high, magnitude(b).high, &largest) || largest >> 126)
        return anything;
    Interval whole = hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    return (Interval){whole.low >> shift, whole.high >> shift};
}

static Interval quotient(Interval a, Interval b) {
    if (!magnitude(b).low)
        return anything;
    return hull(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
}

static Interval remainder_of(Interval a, Interval b) {
    Interval divisor = magnitude(b);
    if (!divisor.low)
        return anything;
    if (is_exact(a) && is_exact(b))
        return exactly(a.low % b.low);
    if (magnitude(a).high < divisor.low)
        return a;
    return (Interval){a.low < 0 ? 1 - divisor.high : 0, divisor.high - 1};
}

/* Amounts past the width act as the width, except that ptxas cuts a literal one to 16 bits for such a value.
 */
static Interval shifted(Operation operation, Interval a, Range amount) {
    if (operation.bits == 16 && amount.high > UINT16_MAX)
        return anything;
    unsigned least = (unsigned)lesser(amount.low, operation.bits);
    unsigned most = (unsigned)lesser(amount.high, operation.bits);
    if (operation.kind == OPERATION_SHIFT_LEFT)
        return product(a, (Interval){(Integer)1 << least, (Integer)1 << most}, 0);
    /* NOLINTNEXTLINE(*.UndefinedBinaryOperatorResult): an Integer is wider than any operand. */
    return hull(a.low >> least, a.low >> most, a.high >> least, a.high >> most);
}

static Interval bitwise(OperationKind kind, Range a, Range b) {
    if (range_is_constant(a) && range_is_constant(b) && kind == OPERATION_XOR)
        return exactly(a.low ^ b.low);
    if (range_is_constant(a) && range_is_constant(b))
        return exactly(kind == OPERATION_AND ? a.low & b.low : a.low | b.low);
    if (kind == OPERATION_AND && (mask_keeps(a, b) || mask_keeps(b, a)))
        return interval_of(range_is_constant(a) ? b : a, 64, false);
    if (kind == OPERATION_AND && range_is_constant(b) && mask_keeps(range_of(b.low | (b.low - 1)), a))
        return (Interval){a.low & b.low, a.high & b.low}; /* it only rounds down */
    if (kind == OPERATION_AND)
        return (Interval){0, lesser(lesser(a.high, b.high), range_possible_bits(a) & range_possible_bits(b))};
    return (Interval){kind == OPERATION_OR ? greater(a.low, b.low) : 0,
                      range_possible_bits(a) | range_possible_bits(b)};
}

static Interval comparison(Operation operation, Interval a, Interval b, Range third) {
    static const OperationKind combinations[] = {
        [COMBINE_AND] = OPERATION_AND, [COMBINE_OR] = OPERATION_OR, [COMBINE_XOR] = OPERATION_XOR};
    unsigned possible = (a.low < b.high ? ORDER_LESS : 0) | (a.high > b.low ? ORDER_GREATER : 0) |
                        (a.low <= b.high && b.low <= a.high ? ORDER_EQUAL : 0);
    Range holds = {!(possible & ~(unsigned)operation.orders), (possible & operation.orders) != 0};
    Interval truth = operation.combine == COMBINE_NONE
                         ? interval_of(holds, 1, false)
                         : bitwise(combinations[operation.combine], holds, third);
    return negation(truth); /* true is all ones */
}

/* A field is cut off at the top of its source. */
static Interval field(Operation operation, const Range *sources) {
    uint64_t start = sources[1].low, length = sources[2].low;
    if (!range_is_constant(sources[1]) || !range_is_constant(sources[2]) || !length ||
        start >= operation.bits || length > UINT8_MAX)
        return anything;
    unsigned kept = (unsigned)lesser(length, operation.bits - start);
    Range bits = range_truncate((Range){sources[0].low >> start, sources[0].high >> start}, kept);
    return interval_of(bits, kept, operation.is_signed);
}

static Interval packed(Operation operation, const Range *sources) {
    Interval whole = exactly(0);
    for (unsigned i = 0; i < operation.source_count; i++)
        whole = sum(whole,
                    (Interval){sources[i].low << operation.bits * i, sources[i].high << operation.bits * i});
    return whole;
}

static Interval of_constants(Operation operation, const Range *sources) {
    uint64_t constants[MAX_SOURCES] = {0}, result;
    for (unsigned i = 0; i < operation.source_count; i++) {
        if (!range_is_constant(sources[i]))
            return anything;
        constants[i] = sources[i].low;
    }
    return bit_operation_compute(operation, constants, &result) ? exactly(result) : anything;
}

static Interval selection(const Range *sources, Range takes_first) {
    Range range =
        range_is_constant(takes_first) ? sources[!takes_first.low] : range_union(sources[0], sources[1]);
    return (Interval){range.low, range.high};
}

static Interval compute(Operation operation, const Range *sources) {
    unsigned bits = operation.bits, half = operation.high_half ? bits : 0;
    Interval a = interval_of(sources[0], bits, operation.is_signed);
    Interval b = interval_of(sources[1], bits, operation.is_signed);
    switch ((OperationKind)operation.kind) {
    case OPERATION_MOVE:
        return interval_of(sources[0], bits, false);
    case OPERATION_CONVERT:
        return a;
    case OPERATION_ADD:
        return sum(a, b);
    case OPERATION_SUBTRACT:
        return sum(a, negation(b));
    case OPERATION_NEGATE:
        return negation(a);
    case OPERATION_ABSOLUTE:
        return magnitude(a);
    case OPERATION_MULTIPLY:
        return product(a, b, half);
    case OPERATION_MULTIPLY_ADD:
        return sum(product(a, b, half), interval_of(sources[2], operation.result_bits, false));
    case OPERATION_MULTIPLY_24:
        return !half && (sources[0].high | sources[1].high) <= all_ones(23)
                   ? product(a, b, 0)
                   : of_constants(operation, sources);
    case OPERATION_DIVIDE:
        return quotient(a, b);
    case OPERATION_REMAINDER:
        return remainder_of(a, b);
    case OPERATION_MINIMUM:
        return (Interval){lesser(a.low, b.low), lesser(a.high, b.high)};
    case OPERATION_MAXIMUM:
        return (Interval){greater(a.low, b.low), greater(a.high, b.high)};
    case OPERATION_AND:
    case OPERATION_OR:
    case OPERATION_XOR:
        return bitwise(operation.kind, sources[0], sources[1]);
    case OPERATION_NOT:
        return sum(negation(a), exactly(-1));
    case OPERATION_LOGICAL_NOT:
        return (Interval){!sources[0].high, !sources[0].low};
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return shifted(operation, a, sources[1]);
    case OPERATION_EXTRACT:
        return field(operation, sources);
    case OPERATION_PACK:
        return packed(operation, sources);
    case OPERATION_COMPARE:
        return comparison(operation, a, b, sources[2]);
    case OPERATION_SELECT:
        return selection(sources, sources[2]);
    case OPERATION_SELECT_BY_SIGN:
        return selection(sources, (Range){sources[2].high <= INT32_MAX, sources[2].low <= INT32_MAX});
    default:
        return of_constants(operation, sources);
    }
}

Range range_compute(Operation operation, const Range sources[MAX_SOURCES], unsigned register_bits) {
    Interval result = compute(operation, sources);
    if (operation.saturates)
        result = clamp(result, limits_of(operation.result_bits, operation.result_signed));
    Range range = wrap(result, operation.result_bits);
    if (register_bits == operation.result_bits)
        return range;
    /* A cvt or ld fills a wider register as the sign of its result type says. */
    return wrap(interval_of(range, operation.result_bits, operation.result_signed), register_bits);
}
