#include "ir/values_read.h"

#include "ir/value_inputs.h"
#include "tree/access.h"

/* An instruction whose results follow from its sources. */
typedef struct {
    const Statement *statement;
    Operation operation;
    const Operand *result, *sources[MAX_SOURCES];
    RegisterId targets[MAX_LANES]; /* none for a _ */
    unsigned count;
} Computation;

static void write_last_value(Reader *reader, RegisterId target) {
    if (target == NO_REGISTER)
        return;
    VECTOR_LAST(&reader->graph->values).target = target;
    reader->graph->registers.items[target].writes++;
    reader->graph->registers.items[target].written_in = reader->names.block;
}

static void write_anything(Reader *reader, const Operand *first, const Operand *end) {
    for (const Operand *node = first; node < end; node++) {
        Lanes lanes = lanes_named(&reader->names, node);
        for (RegisterId id = lanes.first; id < lanes.first + lanes.count; id++) {
            add_given(reader, range_full(64), bits_of(reader, id));
            write_last_value(reader, id);
        }
    }
}

static bool is_sink(const Reader *reader, const Operand *operand) {
    return operand->kind == OPERAND_NAME && text_is(operand_text(reader->names.module, operand), "_");
}

static bool can_hold(Register target, Operation operation) {
    bool may_be_wider = (operation.kind == OPERATION_CONVERT || operation.kind == OPERATION_LOAD) &&
                        !operation.result_float && !target.is_float;
    return target.bits == operation.result_bits || (may_be_wider && target.bits > operation.result_bits);
}

/* False unless all are followed. */
static bool find_targets(Reader *reader, Computation *computation) {
    const Operand *result = computation->result;
    bool is_pair =
        computation->operation.kind == OPERATION_COMPARE && is_list_of_leaves(result, OPERAND_OR, 2);
    unsigned count = computation->count = is_pair ? 2 : computation->operation.lanes;
    bool is_list = is_pair || (count > 1 && is_list_of_leaves(result, OPERAND_VECTOR, count));
    for (unsigned i = 0; i < count; i++) {
        RegisterId target = is_list ? lane_of(lanes_named(&reader->names, result + 1 + i), 0, 1)
                                    : lane_of(lanes_named(&reader->names, result), i, count);
        computation->targets[i] = target;
        if (is_list && is_sink(reader, result + 1 + i))
            continue;
        if (!can_hold(reader->graph->registers.items[target], computation->operation))
            return false;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (computation->targets[earlier] == target)
                return false;
    }
    return true;
}

/* Into how many pieces of 16 bits or more a { } cuts the type of a scalar mov; or 0. */
static unsigned piece_count(const Operand *operand, Operation move) {
    unsigned count = operand->kind == OPERAND_VECTOR ? operand->value : 0;
    bool is_cut = (count == 2 || count == 4) && is_list_of_leaves(operand, OPERAND_VECTOR, count);
    return is_cut && move.lanes == 1 && !move.is_float && move.bits / count >= 16 ? count : 0;
}

/* A mov with a { } on one side packs or unpacks. */
static void notice_pieces(Computation *computation) {
    Operation move = computation->operation, *operation = &computation->operation;
    unsigned results = piece_count(computation->result, move),
             sources = piece_count(computation->sources[0], move);
    if (results) {
        *operation = operation_plain(OPERATION_EXTRACT, move.bits);
        operation->lanes = (uint8_t)results;
        operation->result_bits /= results;
    } else if (sources) {
        *operation = operation_plain(OPERATION_PACK, move.bits);
        operation->source_count = (uint8_t)sources;
        operation->bits /= sources;
    }
}

static void read_inputs(Reader *reader, const Computation *computation, unsigned lane, Input *inputs) {
    Operation operation = computation->operation;
    const Operand *first = computation->sources[0];
    if (operation.kind == OPERATION_LOAD) {
        inputs[0] = read_address(reader, first, lane * operation.bits / 8);
    } else if (operation.kind == OPERATION_PACK) {
        /* A literal there is cut to a width that depends on its neighbours. */
        for (unsigned i = 0; i < operation.source_count; i++)
            inputs[i] =
                first[1 + i].kind == OPERAND_FLOAT
                    ? ANY_INPUT
                    : read_source(reader, first + 1 + i, operation_plain(OPERATION_MOVE, operation.bits), 0);
    } else if (operation.lanes == 1) {
        for (unsigned i = 0; i < operation.source_count; i++)
            inputs[i] = read_source(reader, computation->sources[i], operation, i);
    } else if (operation.kind == OPERATION_EXTRACT) {
        inputs[0] = read_source(reader, first, operation_plain(OPERATION_MOVE, operation.bits), 0);
        inputs[1] = add_given(reader, range_of(lane * operation.result_bits), 32);
        inputs[2] = add_given(reader, range_of(operation.result_bits), 32);
    } else {
        inputs[0] = read_lane(reader, first, lane, operation);
    }
}

static Input read_guard(Reader *reader, const Statement *statement) {
    return read_source(reader, statement->operands, operation_plain(OPERATION_MOVE, 1), 0);
}

/* All sources and the guard are read before any result is written. */
static void write_results(Reader *reader, const Computation *computation, const Input *results) {
    bool guarded = computation->statement->guarded;
    if (computation->count == 1 && !guarded) {
        write_last_value(reader, computation->targets[0]);
        return;
    }
    Input guard = ANY_INPUT;
    if (guarded) {
        guard = read_guard(reader, computation->statement);
        guard = add_plain(reader, OPERATION_MOVE, 1, &guard);
    }
    for (unsigned i = 0; i < computation->count; i++) {
        RegisterId target = computation->targets[i];
        if (target == NO_REGISTER)
            continue;
        Input inputs[] = {results[i], {target, true}, guard};
        add_plain(reader, guarded ? OPERATION_SELECT : OPERATION_MOVE, bits_of(reader, target), inputs);
        write_last_value(reader, target);
    }
}

/* Each form that has an Operation writes one operand, and reads those after it. */
static bool find_operands(Computation *computation) {
    const Statement *statement = computation->statement;
    const Operand *end = statement->operands + statement->node_count;
    const Operand *next = statement->guarded ? operand_next(statement->operands) : statement->operands;
    unsigned found = 0;
    if (next == end)
        return false;
    computation->result = next;
    for (next = operand_next(next); found < computation->operation.source_count && next < end;
         next = operand_next(next))
        computation->sources[found++] = next;
    return found && found == computation->operation.source_count && next == end;
}

static Part part_of(const Computation *computation) {
    if (computation->operation.lanes > 1)
        return PART_LANE;
    return computation->count == 1 && !computation->operation.has_effects ? PART_RESULT : PART_NONE;
}

static bool read_computation(Reader *reader, Computation *computation) {
    if (!find_operands(computation))
        return false;
    if (computation->operation.kind == OPERATION_MOVE)
        notice_pieces(computation);
    if (!find_targets(reader, computation))
        return false;
    Input results[MAX_LANES], inputs[MAX_SOURCES];
    for (unsigned lane = 0; lane < computation->count; lane++) {
        read_inputs(reader, computation, lane, inputs);
        Register target = reader->graph->registers.items[computation->targets[lane]];
        Value *value = add_value(reader, computation->operation,
                                 target.bits ? target.bits : computation->operation.result_bits, inputs);
        value->part = target.bits ? part_of(computation) : PART_NONE;
        value->lane = (uint8_t)lane;
        value->is_float = target.is_float;
        results[lane] = last_value(reader);
        computation->operation.orders ^= ORDER_ANY; /* the second result of a setp is for the opposite */
    }
    write_results(reader, computation, results);
    return true;
}

static void add_part(Reader *reader, Part part, Input input, unsigned bits) {
    add_value(reader, operation_plain(OPERATION_MOVE, bits), bits, &input)->part = part;
}

static void read_control(Reader *reader, const Statement *statement, OpcodeRole role) {
    bool is_thorough = reader->graph->premises.follows_arguments;
    if (is_thorough && role == ROLE_INDEXED_BRANCH && statement_operand(statement, 0))
        add_part(reader, PART_INDEX,
                 read_source(reader, statement_operand(statement, 0), operation_plain(OPERATION_NOT, 32), 0),
                 32);
    if (is_thorough && statement->guarded)
        add_part(reader, PART_GUARD, read_guard(reader, statement), 1);
    if (role == ROLE_BRANCH && statement->guarded) {
        Input guard = read_guard(reader, statement);
        Operation branch = {OPERATION_BRANCH, .source_count = 1, .bits = 1};
        add_value(reader, branch, 1, &guard)->place = reader->names.block - 1;
    }
}

static bool is_written(const Module *module, const Statement *statement, Operation operation,
                       uint32_t index) {
    if (index < 8 && !(operation.may_write >> index & 1))
        return false;
    return index >= MAX_OPERANDS_ASKED || statement_access(module, statement, index) & ACCESS_WRITE;
}

static void read_instruction(Reader *reader, Analyser *analyser, const Statement *statement) {
    read_control(reader, statement, statement_role(analyser->module, statement));
    Operation operation = analyser_operation(analyser, statement);
    if (operation_is_computed(operation) &&
        (reader->graph->premises.follows_arguments || !operation_serves_arguments(operation)) &&
        read_computation(reader, &(Computation){statement, .operation = operation}))
        return;
    const Operand *end = statement->operands + statement->node_count;
    const Operand *operand = statement_operand(statement, 0);
    for (uint32_t index = 0; operand && operand < end; operand = operand_next(operand), index++)
        if (is_written(analyser->module, statement, operation, index))
            write_anything(reader, operand, operand_next(operand));
}

static void read_statement(Reader *reader, Analyser *analyser, Statement *statement) {
    scope_step(analyser->walker, statement);
    if ((statement->kind != STATEMENT_INSTRUCTION && statement->kind != STATEMENT_UNKNOWN) ||
        !statement->node_count)
        return;
    if (statement->kind == STATEMENT_UNKNOWN)
        write_anything(reader, statement->operands, statement->operands + statement->node_count);
    else
        read_instruction(reader, analyser, statement);
    if (reader->graph->premises.finds_homes)
        for_each_node (node, statement)
            lanes_named(&reader->names, node);
}

void values_read(ValueGraph *graph, Analyser *analyser, Function *function) {
    Arena *arena = analyser->function_arena;
    Reader reader = {graph, .names = {arena, analyser->module, function, analyser->walker, &graph->registers,
                                      .follows_floats = graph->premises.follows_arguments}};
    graph->block_values = ARENA_ARRAY(arena, Run, graph->flow.block_count);
    VECTOR_RESERVE(arena, &graph->values, 2 * (size_t)function->body.count);
    VECTOR_PUSH(arena, &graph->registers, (Register){0});
    add_given(&reader, range_full(64), 64);
    scope_enter(analyser->walker, function);
    for (uint32_t index = 0; index < graph->flow.block_count; index++) {
        const Block *block = &graph->flow.blocks[index];
        reader.names.block = index + 1;
        graph->block_values[index].first = (ValueId)graph->values.count;
        for (reader.statement = block->first; reader.statement < block->end; reader.statement++)
            read_statement(&reader, analyser, &function->body.items[reader.statement]);
        graph->block_values[index].end = (ValueId)graph->values.count;
    }
}
