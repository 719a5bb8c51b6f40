#include "tree/constant.h"

enum { WARP_SIZE = 32 };

/* Constant expressions are 64 bits wide, and signed unless an operand is unsigned. */
typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Constant;

static unsigned take_radix(Text *text) {
    if (text->length < 2 || text->data[0] != '0')
        return 10;
    char letter = (char)(text->data[1] | 0x20);
    if (letter != 'x' && letter != 'b')
        return 8;
    *text = text_after(*text, 2);
    return letter == 'x' ? 16 : 2;
}

/* A literal that a pass made may have a sign. */
static bool read_literal(Text text, Constant *result) {
    if (text.data[0] == 'W') {
        *result = (Constant){WARP_SIZE, false};
        return true;
    }
    bool negative = text.data[0] == '-', suffixed = text.data[text.length - 1] == 'U';
    text = (Text){text.data + negative, text.length - negative - suffixed};
    unsigned radix = take_radix(&text);
    uint64_t bits = 0;
    for (size_t i = 0; i < text.length; i++) {
        char character = text.data[i];
        unsigned digit = (unsigned)(character <= '9' ? character - '0' : (character | 0x20) - 'a' + 10);
        if (digit >= radix || __builtin_mul_overflow(bits, radix, &bits) ||
            __builtin_add_overflow(bits, digit, &bits))
            return false;
    }
    *result = (Constant){negative ? -bits : bits, suffixed || bits > INT64_MAX};
    return true;
}

static Constant truth(bool value) {
    return (Constant){value, false};
}

static bool is_less(Constant a, Constant b) {
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static bool is_defined(OperandKind kind, Constant a, Constant b) {
    if (kind == OPERAND_SHIFT_LEFT || kind == OPERAND_SHIFT_RIGHT)
        return b.bits < 64;
    /* The manual and ptxas differ on the remainder of a negative number. */
    if (kind == OPERAND_REMAINDER)
        return (int64_t)a.bits >= 0 && (int64_t)b.bits > 0;
    return kind != OPERAND_DIVIDE || (b.bits && !(a.bits == (uint64_t)INT64_MIN && b.bits == UINT64_MAX));
}

static Constant combine(OperandKind kind, Constant a, Constant b) {
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    uint64_t x = a.bits, y = b.bits;
    // clang-format off
    switch (kind) {
    case OPERAND_MULTIPLY:      return (Constant){x * y, is_unsigned};
    case OPERAND_DIVIDE:        return (Constant){is_unsigned ? x / y : (uint64_t)((int64_t)x / (int64_t)y), is_unsigned};
    case OPERAND_REMAINDER:     return (Constant){x % y, true};
    case OPERAND_ADD:           return (Constant){x + y, is_unsigned};
    case OPERAND_SUBTRACT:      return (Constant){x - y, is_unsigned};
    case OPERAND_SHIFT_LEFT:    return (Constant){x << y, a.is_unsigned};
    case OPERAND_SHIFT_RIGHT:   return (Constant){a.is_unsigned ? x >> y : (uint64_t)((int64_t)x >> y), a.is_unsigned};
    case OPERAND_LESS:          return truth(is_less(a, b));
    case OPERAND_GREATER:       return truth(is_less(b, a));
    case OPERAND_LESS_EQUAL:    return truth(!is_less(b, a));
    case OPERAND_GREATER_EQUAL: return truth(!is_less(a, b));
    case OPERAND_EQUAL:         return truth(x == y);
    case OPERAND_NOT_EQUAL:     return truth(x != y);
    case OPERAND_AND:           return (Constant){x & y, is_unsigned};
    case OPERAND_XOR:           return (Constant){x ^ y, is_unsigned};
    case OPERAND_OR:            return (Constant){x | y, is_unsigned};
    case OPERAND_LOGICAL_AND:   return truth(x && y);
    default:                    return truth(x || y);
    }
    // clang-format on
}

static bool evaluate(const Module *module, const Operand *operand, Constant *result) {
    if (operand_is_leaf(operand))
        return operand->kind == OPERAND_INTEGER && read_literal(operand_text(module, operand), result);
    if (operand->kind == OPERAND_CAST) {
        NameId type = operand[1].value;
        bool known =
            (type == DIRECTIVE_U64 || type == DIRECTIVE_S64) && evaluate(module, operand + 2, result);
        result->is_unsigned = type == DIRECTIVE_U64;
        return known;
    }
    Constant values[3] = {0};
    size_t count = 0;
    for_each_child (child, operand)
        if (count == COUNT_OF(values) || !evaluate(module, child, &values[count++]))
            return false;
    Constant a = values[0], b = values[1], c = values[2];
    // clang-format off
    switch (operand->kind) {
    case OPERAND_PARENTHESES:
    case OPERAND_PLUS:        *result = a; return count == 1;
    case OPERAND_NEGATE:      *result = (Constant){-a.bits, a.is_unsigned}; return true;
    case OPERAND_NOT:         *result = truth(!a.bits); return true;
    case OPERAND_COMPLEMENT:  *result = (Constant){~a.bits, true}; return true;
    case OPERAND_CONDITIONAL: *result = a.bits ? b : c; return b.is_unsigned == c.is_unsigned;
    default:                  break;
    }
    // clang-format on
    if (operand->kind < OPERAND_MULTIPLY || !is_defined(operand->kind, a, b))
        return false;
    *result = combine(operand->kind, a, b);
    return true;
}

bool operand_integer(const Module *module, const Operand *operand, uint64_t *value) {
    Constant result;
    if (!evaluate(module, operand, &result))
        return false;
    *value = result.bits;
    return true;
}

bool directive_dimensions(const Module *module, const Statement *directive, Dim3 *dimensions) {
    *dimensions = (Dim3){{1, 1, 1}};
    size_t count = 0;
    for_each_operand (operand, directive) {
        if (count == COUNT_OF(dimensions->size) ||
            !operand_integer(module, operand, &dimensions->size[count]) || !dimensions->size[count])
            return false;
        count++;
    }
    return count > 0;
}

int name_component(const Module *module, NameId name) {
    static const char letters[] = "xyzwrgba";
    Text suffix = name_suffix(module, name);
    if (!suffix.length)
        return COMPONENT_NONE;
    const char *letter = suffix.length == 2 ? strchr(letters, suffix.data[1]) : NULL;
    return letter ? (int)(letter - letters) % 4 : COMPONENT_OTHER;
}
