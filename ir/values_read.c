/* Turns statements into values, whose sources are still registers. */
#include "ir/values.h"

#include "tree/constant.h"
#include "tree/declaration.h"

enum { MAX_LANES = 4, TID_COMPONENTS = 3 };

/* The registers that a name stands for. */
typedef struct {
    RegisterId first;
    uint8_t count;
    bool is_declared;
    bool is_part; /* as in %r1.b0 */
} Lanes;

typedef struct {
    uint32_t id;
    bool is_register;
} Input;

typedef struct {
    ValueGraph *graph;
    Arena *arena;
    Analyser *analyser;
    const Module *module;
    const StatementList *body;
    Premises premises;
    VECTOR(Lanes) bindings;
    uint32_t block; /* 1 + its index */
    uint32_t statement;
} Reader;

static const Input any_input = {ANY_VALUE, false};

static bool holds_integers(Declaration declaration) {
    NameId type = declaration.type;
    bool is_integer = (type >= DIRECTIVE_B8 && type <= DIRECTIVE_S64) && declaration.bits >= 16;
    return (is_integer || type == DIRECTIVE_PRED) && declaration.bits <= 64 && declaration.lanes <= MAX_LANES;
}

static Lanes declare(Reader *reader, const Statement *statement) {
    Lanes lanes = {(RegisterId)reader->graph->registers.count, .is_declared = statement != NULL};
    if (!statement || statement->kind != STATEMENT_DECLARATION || statement->name != DIRECTIVE_REG)
        return lanes;
    Declaration declaration = declaration_read(statement);
    if (!holds_integers(declaration))
        return lanes;
    /* The caller names results and parameters too. */
    bool in_body =
        (uintptr_t)statement - (uintptr_t)reader->body->items < reader->body->count * sizeof *statement;
    Register added = {.named_in = in_body ? reader->block : MANY_BLOCKS, .bits = (uint8_t)declaration.bits};
    for (; lanes.count < declaration.lanes; lanes.count++)
        VECTOR_PUSH(reader->arena, &reader->graph->registers, added);
    return lanes;
}

static Lanes lanes_named(Reader *reader, const Operand *operand) {
    if (!operand_is_identifier(operand))
        return (Lanes){0};
    Binding binding = scope_find(reader->analyser->walker, operand);
    while (reader->bindings.count <= binding.index)
        VECTOR_PUSH(reader->arena, &reader->bindings, (Lanes){0});
    if (reader->bindings.items[binding.index].first == NO_REGISTER)
        reader->bindings.items[binding.index] = declare(reader, binding.statement);

    Lanes lanes = reader->bindings.items[binding.index];
    for (RegisterId id = lanes.first; id < lanes.first + lanes.count; id++)
        if (reader->graph->registers.items[id].named_in != reader->block)
            reader->graph->registers.items[id].named_in = MANY_BLOCKS;
    if (operand->kind == OPERAND_REGISTER || !lanes.count)
        return lanes;
    int component = name_component(reader->module, operand->value);
    if (lanes.count > 1 && component >= 0 && component < lanes.count)
        return (Lanes){lanes.first + (unsigned)component, 1, .is_declared = true};
    lanes.is_part = component != COMPONENT_NONE;
    return lanes;
}

/* One of `count` lanes of the operand, if that is a register which is followed. */
static RegisterId lane_of(Lanes lanes, unsigned lane, unsigned count) {
    return lanes.count == count && !lanes.is_part ? lanes.first + lane : NO_REGISTER;
}

static unsigned bits_of(const Reader *reader, RegisterId id) {
    return reader->graph->registers.items[id].bits;
}

static Value *add_value(Reader *reader, Operation operation, unsigned bits, const Input *inputs,
                        unsigned count) {
    ValueGraph *graph = reader->graph;
    VECTOR_PUSH(reader->arena, &graph->values,
                (Value){.operation = operation, .place = reader->statement, .bits = (uint8_t)bits});
    Value *value = &VECTOR_LAST(&graph->values);
    for (unsigned i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(*.uninitialized.Assign): `count` comes from a table that the analyzer cannot see. */
        value->sources[i] = inputs[i].id;
        if (!inputs[i].is_register)
            continue;
        value->reads_register |= 1U << i;
        Register *read = &graph->registers.items[inputs[i].id];
        read->crosses_blocks |= read->written_in != reader->block;
    }
    return value;
}

static Input last_value(const Reader *reader) {
    return (Input){(ValueId)reader->graph->values.count - 1, false};
}

static Input add_plain(Reader *reader, OperationKind kind, unsigned bits, const Input *inputs) {
    Operation operation = {.kind = kind, .bits = bits, .result_bits = bits, .lanes = 1};
    add_value(reader, operation, bits, inputs, operation_source_count(operation));
    return last_value(reader);
}

static Input add_given(Reader *reader, Range range, unsigned bits, unsigned reach) {
    Value *value = add_value(reader, (Operation){.kind = OPERATION_GIVEN}, bits, NULL, 0);
    value->range = range_truncate(range, bits);
    value->reach = (uint8_t)reach;
    value->is_set = true;
    return last_value(reader);
}

static void write_last_value(Reader *reader, RegisterId target) {
    VECTOR_LAST(&reader->graph->values).target = target;
    reader->graph->registers.items[target].writes++;
    reader->graph->registers.items[target].written_in = reader->block;
}

static void write_anything(Reader *reader, const Operand *first, const Operand *end) {
    for (const Operand *node = first; node < end; node++) {
        Lanes lanes = lanes_named(reader, node);
        for (RegisterId id = lanes.first; id < lanes.first + lanes.count; id++) {
            add_given(reader, range_full(64), bits_of(reader, id), 0);
            write_last_value(reader, id);
        }
    }
}

static Input read_special(Reader *reader, NameId name, int component, unsigned bits) {
    Special wanted = reader->premises.folds_ntid ? SPECIAL_NTID : SPECIAL_TID;
    if (name_facts(reader->module, name)->special != wanted || component < 0 || component >= TID_COMPONENTS)
        return any_input;
    uint64_t size = reader->premises.block[component];
    if (wanted == SPECIAL_NTID)
        return add_given(reader, range_of(size), bits, REACH_FOLDED);
    return size ? add_given(reader, (Range){0, size - 1}, bits, REACH_BOUNDED) : any_input;
}

/* Only a cvt is known to take the low bits of a literal or register that is too wide. */
static Input read_scalar(Reader *reader, const Operand *operand, unsigned bits, bool truncates, bool edited) {
    uint64_t literal;
    if (operand_is_identifier(operand)) {
        Lanes lanes = lanes_named(reader, operand);
        RegisterId id = lane_of(lanes, 0, 1);
        if (id && (bits_of(reader, id) == bits || (truncates && bits_of(reader, id) > bits)))
            return (Input){id, true};
        if (operand->kind == OPERAND_NAME && !lanes.is_declared)
            return read_special(reader, operand->value, name_component(reader->module, operand->value), bits);
    } else if (operand_integer(reader->module, operand, &literal)) {
        bool fits = literal <= all_ones(bits) || ~literal <= all_ones(bits - 1);
        bool folded = reader->premises.fresh_folds && (edited || operand->edited);
        if (fits || truncates)
            return add_given(reader, range_of(literal), bits, folded ? REACH_FOLDED : 0);
    } else if (bits == 1 && operand->kind == OPERAND_NOT) {
        Input inverse = read_scalar(reader, operand + 1, 1, false, false);
        return add_plain(reader, OPERATION_NOT, 1, &inverse);
    }
    return any_input;
}

static bool is_list_of_leaves(const Operand *operand, OperandKind kind, unsigned count) {
    if (operand->kind != kind || operand->value != count)
        return false;
    for (unsigned i = 1; i <= count; i++)
        if (!operand_is_leaf(operand + i))
            return false;
    return true;
}

static Input read_lane(Reader *reader, const Operand *vector, unsigned lane, Operation move) {
    if (is_list_of_leaves(vector, OPERAND_VECTOR, move.lanes))
        return read_scalar(reader, vector + 1 + lane, move.bits, false, vector->edited);
    Lanes lanes = lanes_named(reader, vector);
    if (vector->kind == OPERAND_NAME && !lanes.is_declared &&
        name_component(reader->module, vector->value) == COMPONENT_NONE)
        return read_special(reader, vector->value, (int)lane, move.bits);
    RegisterId id = lane_of(lanes, lane, move.lanes);
    return id && bits_of(reader, id) == move.bits ? (Input){id, true} : any_input;
}

/* How many results it has: one, the lanes of a vector, or the two of a setp. 0 unless all are followed. */
static unsigned find_targets(Reader *reader, const Operand *result, Operation operation,
                             RegisterId *targets) {
    bool is_pair = operation.kind == OPERATION_COMPARE && is_list_of_leaves(result, OPERAND_OR, 2);
    unsigned count = is_pair ? 2 : operation.lanes;
    bool is_list = is_pair || (count > 1 && is_list_of_leaves(result, OPERAND_VECTOR, count));
    for (unsigned i = 0; i < count; i++) {
        targets[i] = is_list ? lane_of(lanes_named(reader, result + 1 + i), 0, 1)
                             : lane_of(lanes_named(reader, result), i, count);
        unsigned bits = bits_of(reader, targets[i]);
        if (bits != operation.result_bits &&
            (operation.kind != OPERATION_CONVERT || bits < operation.result_bits))
            return 0;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (targets[earlier] == targets[i])
                return 0;
    }
    return count;
}

/* All sources and the guard are read before any result is written. */
static void write_results(Reader *reader, const Statement *statement, const RegisterId *targets,
                          const Input *results, unsigned count) {
    if (count == 1 && !statement->guarded) {
        write_last_value(reader, targets[0]);
        return;
    }
    Input guard = any_input;
    if (statement->guarded) {
        guard = read_scalar(reader, statement->operands, 1, false, false);
        guard = add_plain(reader, OPERATION_MOVE, 1, &guard);
    }
    for (unsigned i = 0; i < count; i++) {
        Input inputs[] = {results[i], {targets[i], true}, guard};
        add_plain(reader, statement->guarded ? OPERATION_SELECT : OPERATION_MOVE, bits_of(reader, targets[i]),
                  inputs);
        write_last_value(reader, targets[i]);
    }
}

static bool read_computation(Reader *reader, const Statement *statement, const Operand *result,
                             Operation operation) {
    const Operand *sources[MAX_SOURCES], *end = statement->operands + statement->node_count;
    const Operand *next = operand_next(result);
    unsigned source_count = operation_source_count(operation), found = 0;
    for (; found < source_count && next < end; next = operand_next(next))
        sources[found++] = next;
    RegisterId targets[MAX_LANES];
    unsigned count =
        found == source_count && next == end ? find_targets(reader, result, operation, targets) : 0;
    if (!count)
        return false;

    Input results[MAX_LANES], inputs[MAX_SOURCES];
    for (unsigned lane = 0; lane < count; lane++) {
        for (unsigned i = 0; i < found; i++)
            inputs[i] = operation.lanes > 1
                            ? read_lane(reader, sources[i], lane, operation)
                            : read_scalar(reader, sources[i], operation_source_bits(operation, i),
                                          operation.kind == OPERATION_CONVERT, false);
        add_value(reader, operation, bits_of(reader, targets[lane]), inputs, found)->is_instruction =
            count == 1;
        results[lane] = last_value(reader);
        operation.orders ^= ORDER_ANY; /* the second result of a setp is for the opposite comparison */
    }
    write_results(reader, statement, targets, results, count);
    return true;
}

static void read_instruction(Reader *reader, const Statement *statement) {
    const Operand *end = statement->operands + statement->node_count;
    const Operand *result = statement->guarded ? operand_next(statement->operands) : statement->operands;
    Operation operation = analyser_operation(reader->analyser, statement);
    if (operation.kind == OPERATION_UNKNOWN) {
        write_anything(reader, statement->operands, end);
    } else if (statement_role(reader->module, statement) == ROLE_BRANCH) {
        if (!statement->guarded)
            return;
        Input guard = read_scalar(reader, statement->operands, 1, false, false);
        add_value(reader, (Operation){.kind = OPERATION_BRANCH}, 1, &guard, 1)->place = reader->block - 1;
    } else if (result < end && result->kind != OPERAND_ADDRESS) {
        if (!operation_is_computed(operation) || !read_computation(reader, statement, result, operation))
            write_anything(reader, result, operand_next(result));
    }
}

static void read_statement(Reader *reader, Statement *statement) {
    scope_step(reader->analyser->walker, statement);
    if ((statement->kind != STATEMENT_INSTRUCTION && statement->kind != STATEMENT_UNKNOWN) ||
        !statement->node_count)
        return;
    if (statement->kind == STATEMENT_UNKNOWN)
        write_anything(reader, statement->operands, statement->operands + statement->node_count);
    else
        read_instruction(reader, statement);
    if (reader->premises.finds_homes)
        for_each_node (node, statement)
            lanes_named(reader, node);
}

void values_read(ValueGraph *graph, Analyser *analyser, Function *function, Premises premises) {
    Arena *arena = analyser->function_arena;
    Reader reader = {graph, arena, analyser, analyser->module, &function->body, .premises = premises};
    graph->block_values = ARENA_ARRAY(arena, Run, graph->flow.block_count);
    VECTOR_RESERVE(arena, &graph->values, 2 * (size_t)function->body.count);
    VECTOR_PUSH(arena, &graph->registers, (Register){0});
    add_given(&reader, range_full(64), 64, 0);
    scope_enter(analyser->walker, function);
    for (uint32_t index = 0; index < graph->flow.block_count; index++) {
        const Block *block = &graph->flow.blocks[index];
        reader.block = index + 1;
        graph->block_values[index].first = (ValueId)graph->values.count;
        for (reader.statement = block->first; reader.statement < block->end; reader.statement++)
            read_statement(&reader, &function->body.items[reader.statement]);
        graph->block_values[index].end = (ValueId)graph->values.count;
    }
}
