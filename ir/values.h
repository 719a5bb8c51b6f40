/* What the integer registers of a function can hold.
 *
 * Each write of a register is a value, and so is each meeting of writes where paths join, as in SSA
 * form. The PTX itself is never put in that form. */
#ifndef IR_VALUES_H
#define IR_VALUES_H

#include "ir/control_flow.h"
#include "ir/range.h"

typedef uint32_t ValueId;
typedef uint32_t RegisterId;
/* One value stands for all that is not followed, so two uses of it need not be equal. */
enum { ANY_VALUE = 0, NO_REGISTER = 0 };

/* What the launch size has to do with a value. */
enum {
    REACH_BOUNDED = 1, /* a folded read or the range of %tid narrows it */
    REACH_FOLDED = 2,  /* it is a constant that follows from a folded read */
};

typedef struct {
    Range range; /* if `is_set` */
    Operation operation;
    ValueId sources[MAX_SOURCES];
    RegisterId target; /* which it is written to, if any */
    uint32_t place;    /* the index of its statement; of a merge or a branch, that of its block */
    uint8_t bits, reach, growths;
    uint8_t reads_register;  /* a bit for each source that is still a RegisterId */
    bool is_set : 1;         /* false in code that never runs */
    bool is_instruction : 1; /* it is all that its statement writes, if the guard holds */
    bool is_queued : 1;
} Value;

/* A scalar register of integer or predicate type, or one lane of a vector. */
typedef struct {
    uint32_t writes;
    uint32_t written_in; /* 1 + the index of the last block that wrote it */
    uint32_t named_in;   /* likewise for the only block that names it, or MANY_BLOCKS */
    uint8_t bits;
    bool crosses_blocks; /* a value reads it before any write in the same block */
} Register;

#define MANY_BLOCKS UINT32_MAX

/* What a merge takes in when control comes by an edge. */
typedef struct {
    ValueId merge, source;
} MergeInput;

typedef struct {
    uint32_t first, end;
} Run;

typedef struct {
    uint16_t block[3]; /* the bounds of %tid, or 0 */
    bool fresh_folds;  /* the literals that are `edited` are folded reads */
    bool folds_ntid;   /* `block` is instead what a read of %ntid would be folded to */
    bool finds_homes;  /* Register.named_in is wanted, which takes a look at every operand */
} Premises;

typedef struct {
    ControlFlow flow;
    VECTOR(Value) values; /* in the order of the statements, then the merges */
    VECTOR(Register) registers;
    VECTOR(MergeInput) inputs;
    Run *block_values; /* by block */
    Run *edge_inputs;  /* by edge */
    /* The merges would have outgrown the function, so some registers were taken as unknown. */
    bool is_partial;
} ValueGraph;

/* Serves the functions of one module, one after another. */
typedef struct {
    Module *module;
    Arena *arena, *function_arena;
    ScopeWalker *walker;
    VECTOR(Operation) operations; /* by opcode, decoded when first met */
} Analyser;

Analyser analyser_new(Arena *arena, Module *module);
Operation analyser_decode(Analyser *analyser, NameId opcode);

static inline Operation analyser_operation(Analyser *analyser, const Statement *instruction) {
    NameId opcode = instruction->name;
    if (opcode < analyser->operations.count && analyser->operations.items[opcode].kind != OPERATION_NONE)
        return analyser->operations.items[opcode];
    return analyser_decode(analyser, opcode);
}

/* The bits of the function's widest integer div or rem, or 0. */
unsigned widest_division(Analyser *analyser, const Function *function);
/* Valid until the next call. It has no values if the flow is `obscure`. */
const ValueGraph *values_analyse(Analyser *analyser, Function *function, Premises premises);

static inline const Value *value_source(const ValueGraph *graph, const Value *value, unsigned source) {
    return &graph->values.items[value->sources[source]];
}

static inline bool value_is_constant(const Value *value) {
    return value->is_set && range_is_constant(value->range);
}

/* The three steps of values_analyse, each in the file of its name. */
void values_read(ValueGraph *graph, Analyser *analyser, Function *function, Premises premises);
void values_link(ValueGraph *graph, Arena *arena);
void values_solve(ValueGraph *graph, Arena *arena);

#endif
