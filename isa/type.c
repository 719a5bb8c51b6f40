#include "isa/type.h"

static const struct {
    char spelling[9];
    uint8_t length, kind, bits;
} types[TYPE_COUNT] = {
#define X(identifier, spelling, kind, bits)                                                                  \
    [TYPE_##identifier] = {spelling, sizeof(spelling) - 1, TYPE_KIND_##kind, bits},
    TYPES(X)
#undef X
};

static bool may_be_type(Text word) {
    return word.length > 2 && word.length < sizeof types->spelling &&
           (word.data[word.length - 1] <= '9' || word.data[1] == 'p');
}

Type type_find(Text word) {
    if (!may_be_type(word))
        return TYPE_NONE;
    for (Type type = TYPE_NONE + 1; type < TYPE_COUNT; type++)
        if (types[type].spelling[1] == word.data[1] && types[type].spelling[2] == word.data[2] &&
            text_equals(word, (Text){types[type].spelling, types[type].length}))
            return type;
    return TYPE_NONE;
}

Type type_of(TypeKind kind, unsigned bits) {
    for (Type type = TYPE_NONE + 1; type < TYPE_COUNT; type++)
        if (types[type].kind == kind && types[type].bits == bits)
            return type;
    return TYPE_NONE;
}

const char *type_spelling(Type type) {
    return types[type].spelling;
}

TypeKind type_kind(Type type) {
    return types[type].kind;
}

unsigned type_bits(Type type) {
    return types[type].bits;
}
