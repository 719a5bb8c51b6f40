#include "contract/launch.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_EXPONENT = 99999 };

static Text take_digits(Text *text, const char *digits) {
    Text taken = {text->data, 0};
    while (taken.length < text->length && text->data[taken.length] &&
           strchr(digits, text->data[taken.length]))
        taken.length++;
    *text = text_after(*text, taken.length);
    return taken;
}

static bool take_one_of(Text *text, const char *letters) {
    bool found = text->length && text->data[0] && strchr(letters, text->data[0]);
    *text = text_after(*text, found);
    return found;
}

static bool take_minus(Text *text) {
    return !text_take(text, TEXT("+")) && text_take(text, TEXT("-"));
}

static bool parse_integer(Text digits, unsigned base, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = tolower((unsigned char)digits.data[i]);
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, (unsigned)(isdigit(digit) ? digit - '0' : digit - 'a' + 10),
                                   value))
            return false;
    }
    return digits.length;
}

static bool parse_bits(Text text, Literal *literal) {
    int letter = tolower((unsigned char)text.data[1]);
    text = text_after(text, 2);
    Text digits = take_digits(&text, "0123456789abcdefABCDEF");
    literal->kind = letter == 'x' ? LITERAL_HEXADECIMAL : letter == 'f' ? LITERAL_F32_BITS : LITERAL_F64_BITS;
    if (letter != 'x' && (literal->negative || digits.length != (letter == 'f' ? 8U : 16U)))
        return false;
    return !text.length && parse_integer(digits, 16, &literal->magnitude);
}

static bool parse_decimal(Arena *scratch, Text text, Literal *literal) {
    static const char digits[] = "0123456789";
    Text whole = take_digits(&text, digits);
    bool has_point = text_take(&text, TEXT("."));
    Text fraction = take_digits(&text, digits);
    bool has_exponent = take_one_of(&text, "eE"), is_small = has_exponent && take_minus(&text);
    uint64_t exponent = 0;
    if (has_exponent &&
        (!parse_integer(take_digits(&text, digits), 10, &exponent) || exponent > LARGEST_EXPONENT))
        return false;
    literal->kind = has_point || has_exponent ? LITERAL_REAL : LITERAL_DECIMAL;
    if (literal->kind == LITERAL_REAL)
        take_one_of(&text, "fF");
    else if (!parse_integer(whole, 10, &literal->magnitude) || (whole.length > 1 && whole.data[0] == '0'))
        return false;
    /* Spelt with no point, since the host program's locale may want a comma. */
    const char *plain = arena_format(
        scratch, "%s%.*s%.*se%lld", literal->negative ? "-" : "", TEXT_ARG(whole), TEXT_ARG(fraction),
        (is_small ? -(long long)exponent : (long long)exponent) - (long long)fraction.length);
    literal->as_f32 = strtof(plain, NULL);
    literal->as_f64 = strtod(plain, NULL);
    return !text.length && whole.length + fraction.length;
}

bool literal_parse(Arena *scratch, Text text, Literal *literal) {
    *literal = (Literal){.negative = take_minus(&text)};
    if (text.length > 2 && text.data[0] == '0' && text.data[1] && strchr("xXfFdD", text.data[1]))
        return parse_bits(text, literal);
    return parse_decimal(scratch, text, literal);
}

static const char *real_bits(const Literal *literal, unsigned width, uint64_t *bits) {
    uint32_t narrow;
    memcpy(&narrow, &literal->as_f32, sizeof narrow);
    memcpy(bits, &literal->as_f64, sizeof *bits);
    if (width == 32)
        *bits = narrow;
    return isinf(width == 32 ? literal->as_f32 : literal->as_f64)
               ? "it is past the largest float of that width"
               : NULL;
}

/* Compilers declare an int as .u32, so either sign will do. */
static const char *integer_bits(const Literal *literal, unsigned width, uint64_t *bits) {
    uint64_t mask = UINT64_MAX >> (64 - width);
    *bits = (literal->negative ? -literal->magnitude : literal->magnitude) & mask;
    return literal->magnitude > (literal->negative ? mask / 2 + 1 : mask) ? "it needs more bits" : NULL;
}

const char *literal_bits(const Literal *literal, Directive type, uint64_t *bits) {
    unsigned width = directive_is_vector(type) ? 0 : directive_size(type);
    if (width < 8 || width > 64)
        return "only a number of 8 to 64 bits can be tested";
    char class = directive_spelling(type)[1];
    if (literal->kind == LITERAL_F32_BITS || literal->kind == LITERAL_F64_BITS) {
        *bits = literal->magnitude;
        return width == (literal->kind == LITERAL_F32_BITS ? 32 : 64) ? NULL
                                                                      : "it is a float of another width";
    }
    if (literal->kind == LITERAL_HEXADECIMAL || (literal->kind == LITERAL_DECIMAL && class != 'f'))
        return integer_bits(literal, width, bits);
    if (class != 'f' && class != 'b')
        return "it is a float, and an integer is wanted";
    if (width < 32 || type == DIRECTIVE_F16X2)
        return "a float narrower than 32 bits is given by its bits, as in 0x3C00";
    return real_bits(literal, width, bits);
}
