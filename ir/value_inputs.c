#include "ir/value_inputs.h"

#include "ir/floats.h"
#include "tree/constant.h"

Value *add_value(Reader *reader, Operation operation, unsigned bits, const Input *inputs) {
    ValueGraph *graph = reader->graph;
    VECTOR_PUSH(reader->names.arena, &graph->values,
                (Value){.operation = operation, .place = reader->statement, .bits = (uint8_t)bits});
    Value *value = &VECTOR_LAST(&graph->values);
    for (unsigned i = 0; i < operation.source_count; i++) {
        /* NOLINTNEXTLINE(*.uninitialized.Assign): the analyzer cannot see the table of counts. */
        value->sources[i] = inputs[i].id;
        if (!inputs[i].is_register)
            continue;
        value->reads_register |= 1U << i;
        Register *read = &graph->registers.items[inputs[i].id];
        read->crosses_blocks |= read->written_in != reader->names.block;
    }
    return value;
}

Input add_plain(Reader *reader, OperationKind kind, unsigned bits, const Input *inputs) {
    add_value(reader, operation_plain(kind, bits), bits, inputs);
    return last_value(reader);
}

Input add_given(Reader *reader, Range range, unsigned bits) {
    Value *value = add_value(reader, (Operation){.kind = OPERATION_GIVEN}, bits, NULL);
    value->range = range_truncate(range, bits);
    value->is_set = true;
    return last_value(reader);
}

static Input read_special(Reader *reader, NameId name, int component, unsigned bits) {
    const Range *range = facts_of_special(reader->graph->premises.facts,
                                          name_facts(reader->names.module, name)->base, component);
    if (!range || bits == 1)
        return ANY_INPUT;
    Input input = add_given(reader, *range, bits);
    VECTOR_LAST(&reader->graph->values).reach = range_is_constant(*range) ? REACH_FOLDED : REACH_BOUNDED;
    return input;
}

/* Takes the constants off "name+4+8", and adds them to `distance`. */
static const Operand *base_of(const Reader *reader, const Operand *operand, uint64_t *distance) {
    for (uint64_t term; operand->kind == OPERAND_ADD; operand++, *distance += term)
        if (!operand_integer(reader->names.module, operand_next(operand + 1), &term))
            break;
    return operand;
}

static Input parameter_address(Reader *reader, Lanes lanes, uint64_t distance, unsigned bits) {
    if (!reader->graph->premises.follows_arguments || lanes.parameter > UINT16_MAX || bits < 32)
        return ANY_INPUT;
    Input input = add_given(reader, range_full(bits), bits);
    Origin start = {.parameter = (uint16_t)(lanes.parameter - 1), .kind = ORIGIN_ADDRESS};
    VECTOR_LAST(&reader->graph->values).origin = origin_moved(start, (int64_t)distance);
    return input;
}

/* A name with a component is a part of what its base names. */
static Lanes whole_named(Reader *reader, const Operand *operand) {
    Lanes lanes = lanes_named(&reader->names, operand);
    if (lanes.parameter && operand->kind == OPERAND_NAME &&
        name_component(reader->names.module, operand->value) != COMPONENT_NONE)
        lanes.parameter = 0;
    return lanes;
}

/* Only a cvt is known to take the low bits of a literal or register that is too wide. */
static Input read_name(Reader *reader, const Operand *operand, Operation operation, unsigned bits) {
    bool converts = operation.kind == OPERATION_CONVERT || operation.kind == OPERATION_FLOAT_CONVERT;
    uint64_t distance = 0;
    const Operand *name = base_of(reader, operand, &distance);
    Lanes lanes = whole_named(reader, name);
    RegisterId id = name == operand ? lane_of(lanes, 0, 1) : NO_REGISTER;
    if (id &&
        (bits_of(reader, id) == bits || (converts && !operation.is_float && bits_of(reader, id) > bits)))
        return (Input){id, true};
    if (lanes.parameter && (operation.kind == OPERATION_MOVE || operation.kind == OPERATION_CONVERT_ADDRESS))
        return parameter_address(reader, lanes, distance, bits);
    bool takes_specials = converts || operation.kind == OPERATION_MOVE;
    if (operand->kind == OPERAND_NAME && !lanes.is_declared && takes_specials && !operation.is_float)
        return read_special(reader, operand->value, name_component(reader->names.module, operand->value),
                            bits);
    return ANY_INPUT;
}

Input read_source(Reader *reader, const Operand *operand, Operation operation, unsigned source) {
    const Module *module = reader->names.module;
    unsigned bits = operation_source_bits(operation, source);
    uint64_t literal;
    if (operand_is_identifier(operand))
        return read_name(reader, operand, operation, bits);
    if (operand->kind == OPERAND_FLOAT) {
        bool keeps_bits = operation.is_float || operation.kind == OPERATION_MOVE;
        bool is_known = keeps_bits && float_literal_bits(operand_text(module, operand), bits, &literal) &&
                        !float_is_nan(literal, bits);
        return is_known ? add_given(reader, range_of(literal), bits) : ANY_INPUT;
    }
    if (operand_integer(module, operand, &literal)) {
        bool fits = literal <= all_ones(bits) || ~literal <= all_ones(bits - 1);
        bool is_known = (fits || operation.kind == OPERATION_CONVERT) && (!operation.is_float || bits == 1);
        return is_known ? add_given(reader, range_of(literal), bits) : ANY_INPUT;
    }
    if (bits == 1 && operand->kind == OPERAND_NOT) {
        Input inverse = read_source(reader, operand + 1, operation_plain(OPERATION_NOT, 1), 0);
        return add_plain(reader, OPERATION_NOT, 1, &inverse);
    }
    return operand->kind == OPERAND_ADD ? read_name(reader, operand, operation, bits) : ANY_INPUT;
}

Input read_lane(Reader *reader, const Operand *vector, unsigned lane, Operation move) {
    if (is_list_of_leaves(vector, OPERAND_VECTOR, move.lanes))
        return read_source(reader, vector + 1 + lane, move, 0);
    Lanes lanes = lanes_named(&reader->names, vector);
    if (vector->kind == OPERAND_NAME && !lanes.is_declared &&
        name_component(reader->names.module, vector->value) == COMPONENT_NONE)
        return read_special(reader, vector->value, (int)lane, move.bits);
    RegisterId id = lane_of(lanes, lane, move.lanes);
    return id && bits_of(reader, id) == move.bits ? (Input){id, true} : ANY_INPUT;
}

Input read_address(Reader *reader, const Operand *address, unsigned distance) {
    if (address->kind != OPERAND_ADDRESS || !address->value ||
        operand_next(address + 1) != operand_next(address))
        return ANY_INPUT;
    uint64_t offset = distance;
    Lanes lanes = whole_named(reader, base_of(reader, address + 1, &offset));
    if (lanes.parameter)
        return parameter_address(reader, lanes, offset, 64);
    RegisterId id = lane_of(lanes, 0, 1);
    if (!id || bits_of(reader, id) < 32)
        return ANY_INPUT;
    Input terms[] = {{id, true}, add_given(reader, range_of(offset), bits_of(reader, id))};
    return add_plain(reader, OPERATION_ADD, bits_of(reader, id), terms);
}
