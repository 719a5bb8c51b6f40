#include "isa/signature.h"

#include "isa/lanes.h"

#include <stdlib.h>

enum { VALUE = TAKES_REGISTER | TAKES_CONSTANT };

/* The words that may follow a name. One that takes something `instead` rules out registers and constants. */
static const struct {
    char word[11];
    bool instead;
    uint32_t takes, traits;
} qualities[] = {
    {"wider", false, 0, MAY_BE_WIDER},      {"special", false, TAKES_SPECIAL, 0},
    {"variable", false, TAKES_VARIABLE, 0}, {"sink", false, TAKES_SINK, 0},
    {"unified", false, 0, MAY_BE_UNIFIED},  {"label", true, TAKES_LABEL, 0},
    {"function", true, TAKES_FUNCTION, 0},  {"kernel", true, TAKES_KERNEL, 0},
    {"opaque", true, TAKES_OPAQUE, 0},      {"result", true, TAKES_RESULT, 0},
    {"packed", true, TAKES_PACKED, 0},      {"any", true, TAKES_ANYTHING, 0},
    {"register", true, TAKES_REGISTER, 0},  {"texref", true, TAKES_TEXTURE, 0},
    {"samplerref", true, TAKES_SAMPLER, 0}, {"surfref", true, TAKES_SURFACE, 0},
    {"tensor", false, 0, IN_TENSOR_MEMORY}, {"negated", false, 0, MAY_BE_NEGATED},
    {"part", false, 0, MAY_SELECT_PART},    {"bare", false, 0, MAY_BE_BARE},
    {"pointer", false, 0, IS_POINTER},      {"paired", false, 0, NEEDS_PREDICATE},
    {"padded", false, 0, MAY_BE_PADDED},    {"loose", false, 0, IS_LOOSE},
    {"targets", true, TAKES_TARGETS, 0},    {"halves", false, 0, MAY_SELECT_HALVES},
    {"bytes", false, 0, MAY_SELECT_BYTES},
};

typedef struct {
    Arena *arena;
    const Opcode *opcode;
    unsigned addresses; /* so far: each is in the opcode's next state space */
} Reader;

static bool read_type(const Reader *reader, Text word, OperandSpec *spec) {
    char spelling[16] = ".";
    if (word.length == 2 && word.data[0] == 't') {
        spec->type = reader->opcode->types[word.data[1] - '1'];
    } else if (text_equals(word, TEXT("wide"))) {
        spec->type = (uint8_t)type_of(type_kind(spec->type), 2 * type_bits(spec->type));
    } else if (text_equals(word, TEXT("bits"))) {
        spec->type = (uint8_t)type_of(TYPE_KIND_BITS, type_bits(spec->type));
    } else {
        memcpy(spelling + 1, word.data, word.length);
        Type type = type_find((Text){spelling, word.length + 1});
        spec->type = type ? (uint8_t)type : spec->type;
        spec->traits |= type ? HAS_OWN_TYPE : 0;
        return type;
    }
    return true;
}

static void read_quality(const Reader *reader, Text word, OperandSpec *spec) {
    if (isdigit((unsigned char)word.data[0]) || word.data[0] == '-' || word.data[0] == '%') {
        spec->values = word;
    } else if (word.data[0] == '.') {
        spec->space = text_equals(word, TEXT(".shared")) ? DIRECTIVE_SHARED : DIRECTIVE_GLOBAL;
    } else if (!read_type(reader, word, spec)) {
        size_t i = 0;
        while (qualities[i].word[0] != word.data[0] || !text_is(word, qualities[i].word))
            i++;
        spec->takes = (spec->takes & ~(qualities[i].instead ? VALUE : 0U)) | qualities[i].takes;
        spec->traits |= qualities[i].traits;
    }
}

/* name:quality:quality*lanes */
static void read_value(const Reader *reader, Text text, OperandSpec *spec) {
    Text words = take_until(&text, '*');
    spec->name = take_until(&words, ':');
    while (words.length)
        read_quality(reader, take_until(&words, ':'), spec);
    if (text.length)
        lanes_read(reader->opcode, text, spec);
    if (text_equals(spec->name, TEXT("_")))
        spec->takes = TAKES_SINK;
}

static OperandSpec *read_list(Reader *reader, Text text, char separator);

/* [a:quality] is a place in memory. [a b c] and [&a] have parts, each of which is a value. */
static void read_address(Reader *reader, Text inside, OperandSpec *spec) {
    spec->takes = TAKES_ADDRESS;
    spec->type = TYPE_NONE;
    spec->space = (uint8_t)opcode_space(reader->opcode, reader->addresses++);
    if (text_take(&inside, TEXT("&")) || memchr(inside.data, ' ', inside.length))
        spec->parts = read_list(reader, inside, ' ');
    else
        read_value(reader, inside, spec);
    for (OperandSpec *part = spec->parts; part; part = part->next)
        part->traits |= IN_BRACKETS;
}

static OperandSpec *read_choice(Reader *reader, Text text) {
    OperandSpec *spec = ARENA_NEW(reader->arena, OperandSpec);
    spec->traits = text_take(&text, TEXT("~")) ? IS_STRAY : 0;
    spec->access = text_take(&text, TEXT("="))   ? ACCESS_WRITE
                   : text_take(&text, TEXT("+")) ? ACCESS_READ | ACCESS_WRITE
                                                 : ACCESS_READ;
    spec->type = reader->opcode->types[0];
    spec->takes = spec->access & ACCESS_WRITE ? TAKES_REGISTER : VALUE;
    if (text_take(&text, TEXT("#")))
        spec->takes = TAKES_CONSTANT;
    if (text_take(&text, TEXT("["))) {
        read_address(reader, (Text){text.data, text.length - 1}, spec);
    } else if (spec->access & ACCESS_WRITE) {
        read_value(reader, take_until(&text, '|'), spec);
        spec->second = text;
    } else {
        read_value(reader, text, spec);
    }
    return spec;
}

/* choice/choice, then ? if it is optional, then ?condition if only some opcodes have it. NULL for the others.
 */
static OperandSpec *read_operand(Reader *reader, Text text) {
    const char *mark = text.data[text.length - 1] == ']' ? NULL : memrchr(text.data, '?', text.length);
    Text condition = mark ? text_after(text, (size_t)(mark + 1 - text.data)) : (Text){0};
    if (!opcode_meets(reader->opcode, condition))
        return NULL;
    text.length -= condition.length + (mark != NULL);
    bool is_optional = mark && (!condition.length || mark[-1] == '?');
    text.length -= is_optional && condition.length;
    OperandSpec *first = NULL;
    for (OperandSpec **link = &first; text.length; link = &(*link)->otherwise)
        *link = read_choice(reader, take_until(&text, '/'));
    if (first && is_optional)
        first->traits |= IS_OPTIONAL;
    return first;
}

static OperandSpec *read_list(Reader *reader, Text text, char separator) {
    OperandSpec *first = NULL, **link = &first;
    while (text.length) {
        *link = read_operand(reader, text_trimmed(take_until(&text, separator)));
        if (*link)
            link = &(*link)->next;
    }
    return first;
}

Signature *signatures_read(Arena *arena, const Opcode *opcode, const char *operands) {
    Signature *first = NULL, **link = &first, *overlooked = NULL;
    Text text = text_of(operands);
    do {
        Signature *signature = ARENA_NEW(arena, Signature);
        bool has_stray = false;
        signature->first = read_list(&(Reader){arena, opcode, 0}, take_until(&text, ';'), ',');
        for (const OperandSpec *spec = signature->first; spec; spec = spec->next) {
            signature->most++;
            signature->fewest += !(spec->traits & IS_OPTIONAL);
            has_stray |= (spec->traits & IS_STRAY) != 0;
        }
        if (has_stray && first) {
            signature->otherwise = overlooked;
            first->overlooked = overlooked = signature;
        } else {
            *link = signature;
            link = &signature->otherwise;
        }
    } while (text.length);
    return first;
}

bool values_include(Text values, int64_t value) {
    if (!values.length)
        return true;
    while (values.length) {
        char *end;
        const char *range = take_until(&values, '|').data;
        int64_t low = strtoll(range, &end, 10);
        int64_t high = *end == '.' ? strtoll(end + 2, &end, 10) : low;
        bool is_within = end == range || (value >= low && value <= high);
        int64_t step = *end == '%' ? strtoll(end + 1, &end, 10) : 1;
        if (is_within && value % step == 0)
            return true;
    }
    return false;
}
