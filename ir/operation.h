/* The arithmetic that an instruction stands for. Its forms, operands and effects are the decoder's. */
#ifndef IR_OPERATION_H
#define IR_OPERATION_H

#include "isa/decoder.h"

/* X(kind, the width of each source): t is the type's, r the result's, w is 32 and p a predicate. */
// clang-format off
#define COMPUTED_OPERATIONS(X) \
    X(MOVE, "t")           X(CONVERT, "t")           X(SELECT, "ttp")        X(COMPARE, "ttp") \
    X(ADD, "tt")           X(SUBTRACT, "tt")         X(NEGATE, "t")          X(ABSOLUTE, "t") \
    X(MULTIPLY, "tt")      X(MULTIPLY_ADD, "ttr")    X(DIVIDE, "tt")         X(REMAINDER, "tt") \
    X(MULTIPLY_24, "tt")   X(MULTIPLY_ADD_24, "ttt") X(MINIMUM, "tt")        X(MAXIMUM, "tt") \
    X(AND, "tt")           X(OR, "tt")               X(XOR, "tt")            X(NOT, "t") \
    X(LOGICAL_NOT, "t")    X(SHIFT_LEFT, "tw")       X(SHIFT_RIGHT, "tw")    X(EXTRACT, "tww") \
    X(PACK, "tttt")        X(SELECT_BY_SIGN, "rrt")  X(COUNT_ONES, "t")      X(COUNT_ZEROS, "t") \
    X(REVERSE, "t")        X(FIND_BIT, "t")          X(INSERT, "ttww")       X(PERMUTE, "ttt") \
    X(TRUTH_TABLE, "tttt") X(FUNNEL_SHIFT, "ttt")    X(EXTEND, "tt")         X(MASK, "tt") \
    X(DISTANCE, "ttt")     X(DOT_4, "ttt")           X(DOT_2, "ttt")         X(FLOAT_CONVERT, "t") \
    X(FLOAT_DIVIDE, "tt")  X(FLOAT_COMPARE, "tt")    X(LOAD, "t")            X(CONVERT_ADDRESS, "t")
// clang-format on

typedef enum {
    OPERATION_NONE,
    OPERATION_UNKNOWN, /* PTX has no such opcode */
    OPERATION_OPAQUE,  /* what it writes is not worked out */

    /* Not opcodes: the other nodes of a value graph. */
    OPERATION_GIVEN, /* a literal, a special register or a parameter's address */
    OPERATION_MERGE,
    OPERATION_BRANCH,

/* Instructions whose result follows from their sources. */
#define X(kind, sources) OPERATION_##kind,
    COMPUTED_OPERATIONS(X)
#undef X
        OPERATION_KIND_COUNT
} OperationKind;

/* A comparison is the set of orders for which it holds. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_ANY = 7 };
/* How a comparison takes in its third source. */
enum { COMBINE_NONE, COMBINE_AND, COMBINE_OR, COMBINE_XOR };
enum { MAX_SOURCES = 4, MAX_LANES = 4 };
/* No form has more. Any past these count as written, which keeps time linear. */
enum { MAX_OPERANDS_ASKED = 16 };

/* A predicate has one bit. */
typedef struct {
    _Alignas(uint64_t) uint8_t kind; /* so that the whole is copied as one word */
    uint8_t source_count : 3, lanes : 3;
    uint8_t bits, result_bits; /* the first is of the type that the sources have */
    bool is_signed : 1, is_float : 1, result_signed : 1, result_float : 1;
    bool high_half : 1, saturates : 1, clamps : 1;
    bool is_left : 1;     /* shf.l and bfind.shiftamt */
    bool is_generic : 1;  /* the address that it takes */
    bool has_effects : 1; /* beside its result, so it must stay */
    uint8_t orders : 3, combine : 2;
    uint8_t may_write; /* a bit for each of the first operands, which saves asking the decoder */
} Operation;

/* Any modifier or type whose meaning is not modelled makes it OPERATION_OPAQUE. */
Operation operation_of(const Instruction *instruction);
/* An unsigned one, with no modifiers. */
Operation operation_plain(OperationKind kind, unsigned bits);
unsigned operation_source_bits(Operation operation, unsigned source);

static inline bool operation_is_computed(Operation operation) {
    return operation.kind >= OPERATION_MOVE;
}

static inline bool operation_divides(Operation operation) {
    return operation.kind == OPERATION_DIVIDE || operation.kind == OPERATION_REMAINDER;
}

/* Whether it matters only where a kernel's arguments are followed: floats, loads and addresses. */
static inline bool operation_serves_arguments(Operation operation) {
    return operation.kind >= OPERATION_FLOAT_CONVERT || operation.is_float || operation.result_float;
}

#endif
