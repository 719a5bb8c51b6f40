#include "ir/operation.h"

typedef enum { HALF_NONE, HALF_LOW, HALF_HIGH, HALF_WIDE } Half;

/* The modifiers that a mnemonic needs or allows, beside one type. */
enum {
    NEEDS_HALF = 1,
    NEEDS_ORDER = 2,
    NEEDS_TWO_TYPES = 4,
    MAY_SATURATE = 8,
    MAY_BE_VECTOR = 16,
};

typedef struct {
    const char *spelling;
    uint8_t kind, modifiers;
    uint8_t result_bits; /* 0 if the type says */
} Mnemonic;

static const Mnemonic computed[] = {
    {"mov", OPERATION_MOVE, MAY_BE_VECTOR, 0},
    {"cvt", OPERATION_CONVERT, NEEDS_TWO_TYPES | MAY_SATURATE, 0},
    {"add", OPERATION_ADD, MAY_SATURATE, 0},
    {"sub", OPERATION_SUBTRACT, MAY_SATURATE, 0},
    {"neg", OPERATION_NEGATE, 0, 0},
    {"abs", OPERATION_ABSOLUTE, 0, 0},
    {"mul", OPERATION_MULTIPLY, NEEDS_HALF, 0},
    {"mad", OPERATION_MULTIPLY_ADD, NEEDS_HALF, 0},
    {"mul24", OPERATION_MULTIPLY_24, NEEDS_HALF, 0},
    {"div", OPERATION_DIVIDE, 0, 0},
    {"rem", OPERATION_REMAINDER, 0, 0},
    {"min", OPERATION_MINIMUM, 0, 0},
    {"max", OPERATION_MAXIMUM, 0, 0},
    {"and", OPERATION_AND, 0, 0},
    {"or", OPERATION_OR, 0, 0},
    {"xor", OPERATION_XOR, 0, 0},
    {"not", OPERATION_NOT, 0, 0},
    {"cnot", OPERATION_LOGICAL_NOT, 0, 0},
    {"shl", OPERATION_SHIFT_LEFT, 0, 0},
    {"shr", OPERATION_SHIFT_RIGHT, 0, 0},
    {"bfe", OPERATION_EXTRACT, 0, 0},
    {"popc", OPERATION_COUNT_ONES, 0, 32},
    {"clz", OPERATION_COUNT_ZEROS, 0, 32},
    {"brev", OPERATION_REVERSE, 0, 0},
    {"setp", OPERATION_COMPARE, NEEDS_ORDER, 1},
    {"set", OPERATION_COMPARE, NEEDS_ORDER | NEEDS_TWO_TYPES, 0},
    {"selp", OPERATION_SELECT, 0, 0},
};

/* Each writes its first operand at most. Leaving one out is safe; tcgen05.ld.red has two results. */
static const char *const opaque[] = {
    "ld",
    "st",
    "bra",
    "fma",
    "cvta",
    "bar",
    "shfl",
    "call",
    "ret",
    "atom",
    "red",
    "barrier",
    "vote",
    "match",
    "redux",
    "elect",
    "addc",
    "subc",
    "madc",
    "mad24",
    "sad",
    "bfi",
    "bfind",
    "bmsk",
    "fns",
    "szext",
    "dp4a",
    "dp2a",
    "lop3",
    "shf",
    "prmt",
    "slct",
    "testp",
    "rcp",
    "sqrt",
    "rsqrt",
    "sin",
    "cos",
    "lg2",
    "ex2",
    "tanh",
    "ldu",
    "tex",
    "tld4",
    "txq",
    "suld",
    "sust",
    "sured",
    "suq",
    "mma",
    "wmma",
    "cp",
    "brx",
    "exit",
    "trap",
    "mapa",
    "ldmatrix",
    "stmatrix",
    "copysign",
    "membar",
    "fence",
    "isspacep",
    "prefetch",
    "nanosleep",
    "activemask",
    "mbarrier.init",
    "mbarrier.arrive",
    "mbarrier.arrive_drop",
    "mbarrier.expect_tx",
};

typedef struct {
    const char *spelling;
    uint8_t bits;
    bool is_signed;
} Type;

static const Type types[] = {
    {"u32", 32, false}, {"s32", 32, true},  {"b32", 32, false}, {"u64", 64, false},
    {"s64", 64, true},  {"b64", 64, false}, {"u16", 16, false}, {"s16", 16, true},
    {"b16", 16, false}, {"u8", 8, false},   {"s8", 8, true},    {"pred", 1, false},
};

typedef enum { SLOT_HALF, SLOT_ORDER, SLOT_COMBINE, SLOT_SATURATE, SLOT_LANES, SLOT_COUNT } Slot;

typedef struct {
    const char *spelling;
    uint8_t allowed_by, slot, value;
} Modifier;

enum { UNSIGNED_ORDER = 8 };

static const Modifier modifiers[] = {
    {"lo", NEEDS_HALF, SLOT_HALF, HALF_LOW},
    {"hi", NEEDS_HALF, SLOT_HALF, HALF_HIGH},
    {"wide", NEEDS_HALF, SLOT_HALF, HALF_WIDE},
    {"eq", NEEDS_ORDER, SLOT_ORDER, ORDER_EQUAL},
    {"ne", NEEDS_ORDER, SLOT_ORDER, ORDER_LESS | ORDER_GREATER},
    {"lt", NEEDS_ORDER, SLOT_ORDER, ORDER_LESS},
    {"le", NEEDS_ORDER, SLOT_ORDER, ORDER_LESS | ORDER_EQUAL},
    {"gt", NEEDS_ORDER, SLOT_ORDER, ORDER_GREATER},
    {"ge", NEEDS_ORDER, SLOT_ORDER, ORDER_GREATER | ORDER_EQUAL},
    {"lo", NEEDS_ORDER, SLOT_ORDER, UNSIGNED_ORDER | ORDER_LESS},
    {"ls", NEEDS_ORDER, SLOT_ORDER, UNSIGNED_ORDER | ORDER_LESS | ORDER_EQUAL},
    {"hi", NEEDS_ORDER, SLOT_ORDER, UNSIGNED_ORDER | ORDER_GREATER},
    {"hs", NEEDS_ORDER, SLOT_ORDER, UNSIGNED_ORDER | ORDER_GREATER | ORDER_EQUAL},
    {"and", NEEDS_ORDER, SLOT_COMBINE, COMBINE_AND},
    {"or", NEEDS_ORDER, SLOT_COMBINE, COMBINE_OR},
    {"xor", NEEDS_ORDER, SLOT_COMBINE, COMBINE_XOR},
    {"sat", MAY_SATURATE, SLOT_SATURATE, 1},
    {"v2", MAY_BE_VECTOR, SLOT_LANES, 2},
    {"v4", MAY_BE_VECTOR, SLOT_LANES, 4},
};

typedef struct {
    const Mnemonic *mnemonic;
    const Type *types[2];
    unsigned type_count;
    uint8_t slots[SLOT_COUNT];
} Spelling;

/* Takes what stands before the next dot, and that dot. */
static Text take_word(Text *rest) {
    const char *dot = memchr(rest->data, '.', rest->length);
    Text word = {rest->data, dot ? (size_t)(dot - rest->data) : rest->length};
    *rest = text_after(*rest, word.length + (dot != NULL));
    return word;
}

static bool word_is(Text word, const char *spelling) {
    return word.length && word.data[0] == spelling[0] && text_is(word, spelling);
}

static bool take_modifier(Spelling *spelling, Text word) {
    for (const Type *type = types; type < types + COUNT_OF(types); type++)
        if (word_is(word, type->spelling) && spelling->type_count < COUNT_OF(spelling->types)) {
            spelling->types[spelling->type_count++] = type;
            return true;
        }
    for (const Modifier *modifier = modifiers; modifier < modifiers + COUNT_OF(modifiers); modifier++)
        if (modifier->allowed_by & spelling->mnemonic->modifiers && word_is(word, modifier->spelling) &&
            !spelling->slots[modifier->slot]) {
            spelling->slots[modifier->slot] = modifier->value;
            return true;
        }
    return false;
}

static bool is_complete(const Spelling *spelling) {
    unsigned needs = spelling->mnemonic->modifiers;
    if (spelling->type_count != (needs & NEEDS_TWO_TYPES ? 2 : 1))
        return false;
    const Type *source = spelling->types[spelling->type_count - 1];
    if (source->bits == 8 && spelling->mnemonic->kind != OPERATION_CONVERT)
        return false;
    if (spelling->slots[SLOT_HALF] == HALF_WIDE && source->bits == 64)
        return false;
    if (spelling->slots[SLOT_ORDER] & UNSIGNED_ORDER && source->is_signed)
        return false;
    return (!(needs & NEEDS_HALF) || spelling->slots[SLOT_HALF]) &&
           (!(needs & NEEDS_ORDER) || spelling->slots[SLOT_ORDER]);
}

static Operation decode_modifiers(const Mnemonic *mnemonic, Text rest) {
    Spelling spelling = {.mnemonic = mnemonic};
    while (rest.length)
        if (!take_modifier(&spelling, take_word(&rest)))
            return (Operation){.kind = OPERATION_OPAQUE};
    if (!is_complete(&spelling))
        return (Operation){.kind = OPERATION_OPAQUE};

    const Type *result = spelling.types[0], *source = spelling.types[spelling.type_count - 1];
    const uint8_t *slots = spelling.slots;
    unsigned result_bits = slots[SLOT_HALF] == HALF_WIDE ? 2U * result->bits : result->bits;
    return (Operation){
        .kind = mnemonic->kind,
        .bits = source->bits,
        .is_signed = source->is_signed,
        .result_bits = mnemonic->result_bits ? mnemonic->result_bits : result_bits,
        .result_signed = result->is_signed,
        .high_half = slots[SLOT_HALF] == HALF_HIGH,
        .saturates = slots[SLOT_SATURATE],
        .orders = slots[SLOT_ORDER] & ORDER_ANY,
        .combine = slots[SLOT_COMBINE],
        .lanes = slots[SLOT_LANES] ? slots[SLOT_LANES] : 1,
    };
}

Operation operation_decode(Text opcode) {
    Text rest = opcode, word = take_word(&rest);
    for (const Mnemonic *mnemonic = computed; mnemonic < computed + COUNT_OF(computed); mnemonic++)
        if (word_is(word, mnemonic->spelling))
            return decode_modifiers(mnemonic, rest);
    Text second = take_word(&rest), pair = {word.data, (size_t)(second.data + second.length - word.data)};
    for (size_t i = 0; i < COUNT_OF(opaque); i++)
        if (word_is(word, opaque[i]) || word_is(pair, opaque[i]))
            return (Operation){.kind = OPERATION_OPAQUE};
    return (Operation){.kind = OPERATION_UNKNOWN};
}

unsigned operation_source_count(Operation operation) {
    switch (operation.kind) {
    case OPERATION_MOVE:
    case OPERATION_CONVERT:
    case OPERATION_NEGATE:
    case OPERATION_ABSOLUTE:
    case OPERATION_NOT:
    case OPERATION_LOGICAL_NOT:
    case OPERATION_COUNT_ONES:
    case OPERATION_COUNT_ZEROS:
    case OPERATION_REVERSE:
        return 1;
    case OPERATION_MULTIPLY_ADD:
    case OPERATION_EXTRACT:
    case OPERATION_SELECT:
        return 3;
    default:
        return operation.combine == COMBINE_NONE ? 2 : 3;
    }
}

unsigned operation_source_bits(Operation operation, unsigned source) {
    switch (operation.kind) {
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
    case OPERATION_EXTRACT:
        return source ? 32 : operation.bits;
    case OPERATION_MULTIPLY_ADD:
        return source == 2 ? operation.result_bits : operation.bits;
    case OPERATION_COMPARE:
    case OPERATION_SELECT:
        return source == 2 ? 1 : operation.bits;
    default:
        return operation.bits;
    }
}
