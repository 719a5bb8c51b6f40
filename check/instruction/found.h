/* What stands for an operand, as far as an instruction cares. */
#ifndef CHECK_INSTRUCTION_FOUND_H
#define CHECK_INSTRUCTION_FOUND_H

#include "check/declared.h"
#include "isa/type.h"

typedef enum {
    FOUND_UNKNOWN, /* it fits anywhere */
    FOUND_REGISTER,
    FOUND_SPECIAL,
    FOUND_VARIABLE,
    FOUND_ELEMENT, /* a[i] */
    FOUND_OFFSET,  /* a+4 */
    FOUND_OPAQUE,  /* a texture, a sampler or a surface */
    FOUND_INTEGER,
    FOUND_SINGLE, /* 0f3F800000 */
    FOUND_DOUBLE, /* any other float */
    FOUND_SINK,
    FOUND_LABEL,
    FOUND_TARGETS,
    FOUND_FUNCTION,
    FOUND_KERNEL,
    FOUND_ADDRESS,
    FOUND_VECTOR,
    FOUND_PAIR,
    FOUND_OTHER,
} FoundKind;

typedef struct {
    FoundKind kind;
    Type type;                /* of one lane of a register, special register or variable */
    unsigned lanes;           /* 0 if it is no vector */
    Text selector;            /* what follows its name, unless that picks a lane */
    const Declared *declared; /* of its name, or NULL */
    bool may_narrow;
} Found;

/* An instruction under examination. */
typedef struct {
    const Module *module;
    const Resolved *resolved;
} Subject;

Found operand_found(const Subject *subject, const Operand *operand);
/* "%rd1 is .b64", or "1.5 is a float". */
const char *found_phrase(Arena *arena, const Subject *subject, const Operand *operand);
/* Its text, cut short if it is long. */
const char *operand_excerpt(Arena *arena, const Module *module, const Operand *operand);

/* A literal such as 0f3F800000 right under an operator, which ptxas cannot parse; or NULL. */
const Operand *find_bare_single(const Module *module, const Operand *nodes, size_t count);
#define BARE_SINGLE_MESSAGE                                                                                  \
    "a 0f literal takes a sign or an operator only in parentheses, as in -(0f3F800000)"

static inline bool found_is_constant(Found found) {
    return found.kind >= FOUND_INTEGER && found.kind <= FOUND_DOUBLE;
}

static inline bool found_holds_address(Found found) {
    return type_is_integer(found.type) && found.type != TYPE_B128 && !found.lanes && !found.selector.length;
}

static inline unsigned count_children(const Operand *parent) {
    unsigned count = 0;
    for_each_child (child, parent)
        count++;
    return count;
}

#endif
