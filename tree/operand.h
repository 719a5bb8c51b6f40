/* Operands: expression trees laid out flat, each node followed by all its descendants. */
#ifndef TREE_OPERAND_H
#define TREE_OPERAND_H

#include "base/names.h"
#include "base/source.h"

typedef enum {
    /* Leaves */
    OPERAND_REGISTER,  /* a name like %r12 or %rd7. It is not interned, and never a special register */
    OPERAND_NAME,      /* any other name, with its component if it has one: f, %ntid.x, %r1.b0, _ */
    OPERAND_QUALIFIER, /* a dotted word: .b32, .align, .debug_info */
    OPERAND_INTEGER,   /* also WARP_SZ */
    OPERAND_FLOAT,
    OPERAND_STRING,  /* with its quotes */
    OPERAND_NUMBERS, /* a run of plain numbers in an initialiser, with the commas between them */

    /* Lists */
    OPERAND_ADDRESS,     /* [a, b] */
    OPERAND_VECTOR,      /* {a, b}: a vector or an initialiser list */
    OPERAND_PARENTHESES, /* (a, b): a call's results or arguments, or a group in an expression */
    OPERAND_SEQUENCE,    /* a b c: as in ".align 4", "1 7 3" in a .loc, and "[a].unified" */
    OPERAND_APPLY,       /* a(b, c): generic(f), 0xFF(f), .attribute(.managed); a is the first child */
    OPERAND_INDEX,       /* a[b] or a[]: an element, or an array's dimension */
    OPERAND_RANGE,       /* a<b>: names a0 to a(b-1) */
    OPERAND_ASSIGN,      /* a = b */
    OPERAND_CONDITIONAL, /* a ? b : c */
    OPERAND_CAST,        /* (.s64) a: the qualifier, then the value */

    /* One child */
    OPERAND_PLUS,
    OPERAND_NEGATE,
    OPERAND_NOT, /* also the ! of a predicate */
    OPERAND_COMPLEMENT,

    /* Two children */
    OPERAND_MULTIPLY,
    OPERAND_DIVIDE,
    OPERAND_REMAINDER,
    OPERAND_ADD,
    OPERAND_SUBTRACT,
    OPERAND_SHIFT_LEFT,
    OPERAND_SHIFT_RIGHT,
    OPERAND_LESS,
    OPERAND_GREATER,
    OPERAND_LESS_EQUAL,
    OPERAND_GREATER_EQUAL,
    OPERAND_EQUAL,
    OPERAND_NOT_EQUAL,
    OPERAND_AND,
    OPERAND_XOR,
    OPERAND_OR, /* also two destinations: %p|%q */
    OPERAND_LOGICAL_AND,
    OPERAND_LOGICAL_OR,
    OPERAND_KIND_COUNT
} OperandKind;

typedef struct {
    Span span; /* of a new node, the span that it replaced or came from */
    uint32_t kind : 6;
    uint32_t edited : 1; /* it replaced what stands at `span` */
    /* A leaf's NameId, or NO_NAME if its text is the source's. Any other node's descendants. */
    uint32_t value : 25;
} Operand;

static inline bool operand_is_leaf(const Operand *operand) {
    return operand->kind <= OPERAND_NUMBERS;
}

/* Whether it is a name of either kind. */
static inline bool operand_is_identifier(const Operand *operand) {
    return operand->kind <= OPERAND_NAME;
}

/* Nodes in the subtree, itself included. */
static inline uint32_t operand_size(const Operand *operand) {
    return operand_is_leaf(operand) ? 1 : 1U + operand->value;
}

/* The node after the subtree: the next sibling, if there is one. */
static inline Operand *operand_next(const Operand *operand) {
    return (Operand *)operand + operand_size(operand);
}

#define for_each_child(child, parent)                                                                        \
    for (Operand *child = (Operand *)(parent) + 1; child < operand_next(parent); child = operand_next(child))

#endif
