/* What the registers of a function can hold.
 *
 * Each write of a register is a value, and so is each meeting of writes where paths join, as in SSA
 * form. The PTX itself is never put in that form. */
#ifndef IR_VALUE_GRAPH_H
#define IR_VALUE_GRAPH_H

#include "ir/dominators.h"
#include "ir/origin.h"
#include "ir/registers.h"

typedef uint32_t ValueId;
/* One value stands for all that is not followed, so two uses of it need not be equal. */
enum { ANY_VALUE = 0 };

/* What the facts have to do with a value. */
enum {
    REACH_BOUNDED = 1, /* they narrow it */
    REACH_FOLDED = 2,  /* it is a constant that follows from one of theirs */
};

/* What a value is to its statement. */
typedef enum {
    PART_NONE,
    PART_RESULT, /* all that it does, if the guard holds */
    PART_LANE,   /* one of the results of a mov or ld, which come in order */
    PART_GUARD,
    PART_INDEX, /* of a brx */
} Part;

typedef struct {
    Range range; /* if `is_set` */
    Origin origin;
    Operation operation;
    ValueId sources[MAX_SOURCES];
    RegisterId target; /* which it is written to, if any */
    uint32_t place;    /* the index of its statement; of a merge or a branch, that of its block */
    uint8_t bits, reach, growths;
    uint8_t reads_register; /* a bit for each source that is still a RegisterId */
    uint8_t part, lane;
    bool is_set : 1;    /* false in code that never runs */
    bool is_float : 1;  /* of a result: its register is declared so */
    bool is_narrow : 1; /* of 64 bits: it is a signed 32-bit number, which no range can say */
    bool is_queued : 1;
    bool is_dead : 1; /* under reaches_all: no path to its block can be taken */
} Value;

/* What a merge takes in when control comes by an edge. */
typedef struct {
    ValueId merge, source;
} MergeInput;

typedef struct {
    uint32_t first, end;
} Run;

/* What to start from, and how far to look. */
typedef struct {
    const Facts *facts;
    /* Also follow floats, a kernel's parameters, guards and the indexes of jumps. */
    bool follows_arguments;
    bool reaches_all; /* every value counts as one that the facts reach */
    bool finds_homes; /* Register.named_in is wanted, which takes a look at every operand */
} Premises;

typedef struct {
    Premises premises;
    ControlFlow flow;
    const Dominator *dominators;
    VECTOR(Value) values; /* in the order of the statements, then the merges */
    Registers registers;
    VECTOR(MergeInput) inputs;
    Run *block_values; /* by block */
    Run *edge_inputs;  /* by edge */
    /* The merges would have outgrown the function, so some registers were taken as unknown. */
    bool is_partial;
} ValueGraph;

static inline const Value *value_source(const ValueGraph *graph, const Value *value, unsigned source) {
    return &graph->values.items[value->sources[source]];
}

static inline bool value_is_constant(const Value *value) {
    return value->is_set && range_is_constant(value->range);
}

#endif
