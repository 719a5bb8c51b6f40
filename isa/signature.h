/* The operands that an opcode takes: a form's `operands`, read for that opcode. */
#ifndef ISA_SIGNATURE_H
#define ISA_SIGNATURE_H

#include "isa/opcode.h"

typedef uint8_t Access;
enum { ACCESS_READ = 1, ACCESS_WRITE = 2 };

/* What may stand for an operand. */
enum {
    TAKES_REGISTER = 1 << 0,
    TAKES_CONSTANT = 1 << 1,
    TAKES_ADDRESS = 1 << 2, /* [a+4], or with `parts` [a, b] */
    TAKES_SINK = 1 << 3,
    TAKES_SPECIAL = 1 << 4,
    TAKES_VARIABLE = 1 << 5, /* for its address */
    TAKES_RESULT = 1 << 6,   /* likewise a .param result of the function */
    TAKES_LABEL = 1 << 7,
    TAKES_FUNCTION = 1 << 8,
    TAKES_KERNEL = 1 << 9,
    TAKES_TEXTURE = 1 << 10,
    TAKES_SAMPLER = 1 << 11,
    TAKES_SURFACE = 1 << 12,
    TAKES_PACKED = 1 << 13, /* a vector whose lanes together have the type's bits */
    TAKES_ANYTHING = 1 << 14,
    TAKES_TARGETS = 1 << 15, /* a .branchtargets */
    TAKES_OPAQUE = TAKES_TEXTURE | TAKES_SAMPLER | TAKES_SURFACE,
};

/* What more it may be or have. */
enum {
    MAY_BE_WIDER = 1 << 0, /* the manual's relaxed rules, for ld, st and cvt */
    MAY_BE_BARE = 1 << 1,  /* one lane needs no braces */
    MAY_BE_NEGATED = 1 << 2,
    MAY_BE_UNIFIED = 1 << 3,
    MAY_SELECT_PART = 1 << 4,   /* .b0 or .h1 */
    MAY_SELECT_HALVES = 1 << 5, /* .h10 */
    MAY_SELECT_BYTES = 1 << 6,  /* .b3210 */
    IN_TENSOR_MEMORY = 1 << 7,
    IS_OPTIONAL = 1 << 8,
    IN_BRACKETS = 1 << 9,
    HAS_OWN_TYPE = 1 << 10,    /* and not one of the opcode's */
    IS_FRAGMENT = 1 << 11,     /* of a dense matrix, whose lanes ptxas types more strictly */
    MAY_BE_PADDED = 1 << 12,   /* it may be a scalar, or have 2 or 4 lanes where fewer are used */
    IS_LAYERED = 1 << 13,      /* its first lane is an integer, whatever the others are */
    IS_LOOSE = 1 << 14,        /* ptxas lets some wrong kinds of operand pass here */
    IS_POINTER = 1 << 15,      /* if it is generic or global, it must have as many bits as .address_size */
    NEEDS_PREDICATE = 1 << 16, /* the p of d|p is no sink */
    IS_STRAY = 1 << 17,        /* it is wrong, but ptxas lets it pass */
};

typedef struct OperandSpec {
    Text name;
    Text second; /* the name of the predicate in d|p, or empty */
    Text values; /* of a constant: "4|8|16", "0..15", "%16" or "24..256%8"; empty for any */
    uint32_t takes, traits;
    uint16_t lanes; /* 0 if it is no vector */
    uint8_t type;   /* a Type, of one lane */
    uint8_t space;  /* a Directive, of an address */
    Access access;
    struct OperandSpec *parts;     /* the first, inside brackets */
    struct OperandSpec *otherwise; /* what else may stand in its place */
    struct OperandSpec *next;
} OperandSpec;

typedef struct Signature {
    OperandSpec *first;
    uint8_t fewest, most;
    struct Signature *otherwise;
    struct Signature *overlooked; /* of the first: those with a stray operand, which are in no other list */
} Signature;

Signature *signatures_read(Arena *arena, const Opcode *opcode, const char *operands);

bool values_include(Text values, int64_t value);

#endif
