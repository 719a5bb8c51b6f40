/* What an opcode does to integer registers, read from its spelling. */
#ifndef IR_OPERATION_H
#define IR_OPERATION_H

#include "base/text.h"

typedef enum {
    OPERATION_NONE,
    OPERATION_UNKNOWN, /* it may write any register that it names */
    OPERATION_OPAQUE,  /* it writes its first operand at most, with a value that is not worked out */

    /* Not opcodes: the other nodes of a value graph. */
    OPERATION_GIVEN, /* a literal or a special register */
    OPERATION_MERGE,
    OPERATION_BRANCH,

    /* Instructions whose result follows from their sources. */
    OPERATION_MOVE,
    OPERATION_CONVERT,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_NEGATE,
    OPERATION_ABSOLUTE,
    OPERATION_MULTIPLY,
    OPERATION_MULTIPLY_ADD,
    OPERATION_MULTIPLY_24,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_MINIMUM,
    OPERATION_MAXIMUM,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_NOT,
    OPERATION_LOGICAL_NOT,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_EXTRACT,
    OPERATION_COUNT_ONES,
    OPERATION_COUNT_ZEROS,
    OPERATION_REVERSE,
    OPERATION_COMPARE,
    OPERATION_SELECT,
    OPERATION_KIND_COUNT
} OperationKind;

/* A comparison is the set of orders for which it holds. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_ANY = 7 };
/* How a comparison takes in its third source. */
enum { COMBINE_NONE, COMBINE_AND, COMBINE_OR, COMBINE_XOR };
enum { MAX_SOURCES = 3 };

/* A predicate has one bit. */
typedef struct {
    uint32_t kind : 6;
    uint32_t bits : 7, is_signed : 1; /* of the first source */
    uint32_t result_bits : 7, result_signed : 1;
    uint32_t high_half : 1, saturates : 1;
    uint32_t orders : 3, combine : 2;
    uint32_t lanes : 3; /* 1 but for a mov of vectors */
} Operation;

/* Any modifier that is not understood, such as .cc or a float type, makes it OPERATION_OPAQUE. */
Operation operation_decode(Text opcode);
unsigned operation_source_count(Operation operation);
unsigned operation_source_bits(Operation operation, unsigned source);

static inline bool operation_is_computed(Operation operation) {
    return operation.kind >= OPERATION_MOVE;
}

static inline bool operation_divides(Operation operation) {
    return operation.kind == OPERATION_DIVIDE || operation.kind == OPERATION_REMAINDER;
}

#endif
