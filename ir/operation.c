#include "ir/operation.h"

static const char source_widths[OPERATION_KIND_COUNT][MAX_SOURCES + 1] = {
#define X(kind, sources) [OPERATION_##kind] = sources,
    COMPUTED_OPERATIONS(X)
#undef X
};

typedef struct {
    const char *mnemonic;
    uint8_t kind, float_kind; /* the second is for .f32 and .f64 */
    const char *modifiers;    /* those that are modelled */
    uint8_t result_bits;      /* 0 if the type says */
} Meaning;

#define ORDERS ".eq .ne .lt .le .gt .ge .lo .ls .hi .hs .and .or .xor"
#define ROUNDINGS ".rn .rz .rm .rp .ftz"

// clang-format off
static const Meaning meanings[] = {
    {"mov",   OPERATION_MOVE,            OPERATION_MOVE,          ".v2 .v4", 0},
    {"add",   OPERATION_ADD,             0,                       ".sat .cc", 0},
    {"ld",    OPERATION_LOAD,            OPERATION_LOAD,          ".param .param::entry .v2 .v4", 0},
    {"mul",   OPERATION_MULTIPLY,        0,                       ".lo .hi .wide", 0},
    {"mad",   OPERATION_MULTIPLY_ADD,    0,                       ".lo .hi .wide .cc", 0},
    {"setp",  OPERATION_COMPARE,         OPERATION_FLOAT_COMPARE,
              ORDERS " .equ .neu .ltu .leu .gtu .geu .ftz", 1},
    {"cvt",   OPERATION_CONVERT,         OPERATION_FLOAT_CONVERT, ".sat " ROUNDINGS, 0},
    {"selp",  OPERATION_SELECT,          OPERATION_SELECT,        "", 0},
    {"div",   OPERATION_DIVIDE,          OPERATION_FLOAT_DIVIDE,  ROUNDINGS, 0},
    {"rem",   OPERATION_REMAINDER,       0,                       "", 0},
    {"sub",   OPERATION_SUBTRACT,        0,                       ".sat .cc", 0},
    {"and",   OPERATION_AND,             0,                       "", 0},
    {"or",    OPERATION_OR,              0,                       "", 0},
    {"xor",   OPERATION_XOR,             0,                       "", 0},
    {"not",   OPERATION_NOT,             0,                       "", 0},
    {"shl",   OPERATION_SHIFT_LEFT,      0,                       "", 0},
    {"shr",   OPERATION_SHIFT_RIGHT,     0,                       "", 0},
    {"neg",   OPERATION_NEGATE,          0,                       "", 0},
    {"abs",   OPERATION_ABSOLUTE,        0,                       "", 0},
    {"min",   OPERATION_MINIMUM,         0,                       "", 0},
    {"max",   OPERATION_MAXIMUM,         0,                       "", 0},
    {"cvta",  OPERATION_CONVERT_ADDRESS, 0,                       ".to .param .param::entry", 0},
    {"set",   OPERATION_COMPARE,         0,                       ORDERS, 0},
    {"cnot",  OPERATION_LOGICAL_NOT,     0,                       "", 0},
    {"mul24", OPERATION_MULTIPLY_24,     0,                       ".lo .hi", 0},
    {"mad24", OPERATION_MULTIPLY_ADD_24, 0,                       ".lo .hi", 0},
    {"bfe",   OPERATION_EXTRACT,         0,                       "", 0},
    {"bfi",   OPERATION_INSERT,          0,                       "", 0},
    {"popc",  OPERATION_COUNT_ONES,      0,                       "", 32},
    {"clz",   OPERATION_COUNT_ZEROS,     0,                       "", 32},
    {"bfind", OPERATION_FIND_BIT,        0,                       ".shiftamt", 32},
    {"brev",  OPERATION_REVERSE,         0,                       "", 0},
    {"prmt",  OPERATION_PERMUTE,         0,                       "", 0},
    {"lop3",  OPERATION_TRUTH_TABLE,     0,                       "", 0},
    {"shf",   OPERATION_FUNNEL_SHIFT,    0,                       ".l .r .clamp .wrap", 0},
    {"szext", OPERATION_EXTEND,          0,                       ".clamp .wrap", 0},
    {"bmsk",  OPERATION_MASK,            0,                       ".clamp .wrap", 0},
    {"sad",   OPERATION_DISTANCE,        0,                       "", 0},
    {"slct",  OPERATION_SELECT_BY_SIGN,  0,                       "", 0},
    {"dp4a",  OPERATION_DOT_4,           0,                       "", 0},
    {"dp2a",  OPERATION_DOT_2,           0,                       ".lo .hi", 0},
};
// clang-format on

static const struct {
    const char *words;
    uint8_t orders;
} comparisons[] = {
    {".eq", ORDER_EQUAL},       {".ne", ORDER_LESS | ORDER_GREATER},
    {".lt|.lo", ORDER_LESS},    {".le|.ls", ORDER_LESS | ORDER_EQUAL},
    {".gt|.hi", ORDER_GREATER}, {".ge|.hs", ORDER_GREATER | ORDER_EQUAL},
};

static const char *const combinations[] = {
    [COMBINE_AND] = ".and", [COMBINE_OR] = ".or", [COMBINE_XOR] = ".xor"};

static bool list_has(const char *list, Text word) {
    for (Text rest = text_of(list); rest.length;)
        if (text_equals(take_until(&rest, ' '), word))
            return true;
    return false;
}

static bool has_only(const Instruction *instruction, const char *modifiers) {
    for (unsigned i = 0; i < instruction->opcode.modifier_count; i++)
        if (!list_has(modifiers, opcode_word(&instruction->opcode, i)))
            return false;
    return true;
}

static bool is_modelled_float(Type type) {
    return type == TYPE_F32 || type == TYPE_F64;
}

static bool is_modelled(Type type) {
    return type == TYPE_PRED || is_modelled_float(type) || (type_is_integer(type) && type_bits(type) <= 64);
}

static void read_comparison(Operation *operation, const Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (instruction_has(instruction, comparisons[i].words))
            operation->orders = comparisons[i].orders;
    for (unsigned combine = COMBINE_AND; combine <= COMBINE_XOR; combine++)
        if (instruction_has(instruction, combinations[combine]))
            operation->combine = combine;
    operation->source_count = operation->combine == COMBINE_NONE ? 2 : 3;
    if (operation->is_signed && instruction_has(instruction, ".lo|.ls|.hi|.hs"))
        operation->kind = OPERATION_OPAQUE;
}

static void read_modifiers(Operation *operation, const Instruction *instruction) {
    if (operation->kind == OPERATION_COMPARE) {
        read_comparison(operation, instruction);
        return;
    }
    operation->result_bits <<= instruction_has(instruction, ".wide");
    operation->high_half = instruction_has(instruction, ".hi");
    operation->saturates = instruction_has(instruction, ".sat");
    operation->clamps = instruction_has(instruction, ".clamp");
    operation->is_left = instruction_has(instruction, ".l|.shiftamt");
}

static void read_space(Operation *operation, const Instruction *instruction) {
    bool names_parameters = instruction_has(instruction, ".param|.param::entry");
    operation->is_generic = !names_parameters || instruction_has(instruction, ".to");
}

static Operation with_meaning(const Instruction *instruction, const Meaning *meaning) {
    unsigned count = instruction->opcode.type_count;
    if (count < 1 || count > 2)
        return (Operation){.kind = OPERATION_OPAQUE};
    Type result = instruction->opcode.types[0], source = instruction->opcode.types[count - 1];
    OperationKind kind =
        is_modelled_float(result) || is_modelled_float(source) ? meaning->float_kind : meaning->kind;
    if (!kind || !is_modelled(result) || !is_modelled(source) || !has_only(instruction, meaning->modifiers))
        return (Operation){.kind = OPERATION_OPAQUE};

    Operation operation = operation_plain(kind, type_bits(source));
    operation.is_signed = type_kind(source) == TYPE_KIND_SIGNED;
    operation.is_float = is_modelled_float(source);
    operation.result_bits = meaning->result_bits ? meaning->result_bits : type_bits(result);
    operation.result_signed = type_kind(result) == TYPE_KIND_SIGNED;
    operation.result_float = !meaning->result_bits && is_modelled_float(result);
    operation.has_effects = instruction->effects & EFFECT_WRITES_CARRY;
    operation.lanes = instruction->opcode.lanes;
    if (instruction->opcode.modifier_count)
        read_modifiers(&operation, instruction);
    if (kind == OPERATION_LOAD || kind == OPERATION_CONVERT_ADDRESS)
        read_space(&operation, instruction);
    return operation;
}

static uint8_t written_operands(const Instruction *instruction) {
    if (!instruction->form || instruction->form->row->role == ROLE_CALL)
        return UINT8_MAX;
    unsigned written = 0;
    for (unsigned i = 0; i < 8; i++)
        written |= (instruction_access(instruction, i) & ACCESS_WRITE ? 1U : 0) << i;
    return (uint8_t)written;
}

Operation operation_of(const Instruction *instruction) {
    Operation operation = {.kind = instruction->form ? OPERATION_OPAQUE : OPERATION_UNKNOWN};
    for (const Meaning *meaning = meanings; instruction->form && meaning < meanings + COUNT_OF(meanings);
         meaning++)
        if (meaning->mnemonic[0] == instruction->mnemonic.data[0] &&
            text_is(instruction->mnemonic, meaning->mnemonic))
            operation = with_meaning(instruction, meaning);
    operation.may_write = written_operands(instruction);
    return operation;
}

Operation operation_plain(OperationKind kind, unsigned bits) {
    return (Operation){kind, strlen(source_widths[kind]), .lanes = 1, .bits = bits, .result_bits = bits};
}

unsigned operation_source_bits(Operation operation, unsigned source) {
    switch (source_widths[operation.kind][source]) {
    case 'r':
        return operation.result_bits;
    case 'w':
        return 32;
    case 'p':
        return 1;
    default:
        return operation.bits;
    }
}
