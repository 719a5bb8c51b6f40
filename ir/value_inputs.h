/* Turns the operands that a statement reads into the sources of values. */
#ifndef IR_VALUE_INPUTS_H
#define IR_VALUE_INPUTS_H

#include "ir/value_graph.h"

/* A value, or a register whose value is found later. */
typedef struct {
    uint32_t id;
    bool is_register;
} Input;

#define ANY_INPUT ((Input){ANY_VALUE, false})

typedef struct {
    ValueGraph *graph;
    RegisterNames names;
    uint32_t statement;
} Reader;

Value *add_value(Reader *reader, Operation operation, unsigned bits, const Input *inputs);
Input add_plain(Reader *reader, OperationKind kind, unsigned bits, const Input *inputs);
Input add_given(Reader *reader, Range range, unsigned bits);

static inline Input last_value(const Reader *reader) {
    return (Input){(ValueId)reader->graph->values.count - 1, false};
}

static inline unsigned bits_of(const Reader *reader, RegisterId id) {
    return reader->graph->registers.items[id].bits;
}

static inline bool is_list_of_leaves(const Operand *operand, OperandKind kind, unsigned count) {
    if (operand->kind != kind || operand->value != count)
        return false;
    for (unsigned i = 1; i <= count; i++)
        if (!operand_is_leaf(operand + i))
            return false;
    return true;
}

/* An operand as that source of the operation. */
Input read_source(Reader *reader, const Operand *operand, Operation operation, unsigned source);
/* One lane of the source of a mov of vectors. */
Input read_lane(Reader *reader, const Operand *vector, unsigned lane, Operation move);
/* Where a load's [ ] points, plus a distance. */
Input read_address(Reader *reader, const Operand *address, unsigned distance);

#endif
