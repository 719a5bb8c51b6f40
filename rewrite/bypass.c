/*     and.b64 t, x, -4294967296;  setp.eq.s64 p, t, 0;  @p bra narrow;
 *     div.u64 q, x, d;  bra join;
 * narrow:
 *     cvt.u32.u64 a, x;  cvt.u32.u64 b, d;  div.u32 c, a, b;  cvt.u64.u32 q, c;
 * join:
 *
 * The shape proves nothing, so both sides are read as formulas in x and d, for x below 2^32. */
#include "rewrite/bypass.h"

enum { MAX_DEPTH = 8, MAX_SIDE_STATEMENTS = 64, MAX_HOPS = 3 };

/* Each is below 2^32, and so is the same in 32 bits and in 64. */
typedef enum { OTHER, DIVIDEND, DIVISOR, QUOTIENT, MULTIPLE, REMAINDER } Formula;

static const struct {
    OperationKind kind;
    Formula a, b, result;
} rules[] = {
    {OPERATION_DIVIDE, DIVIDEND, DIVISOR, QUOTIENT},     {OPERATION_REMAINDER, DIVIDEND, DIVISOR, REMAINDER},
    {OPERATION_MULTIPLY, QUOTIENT, DIVISOR, MULTIPLE},   {OPERATION_MULTIPLY, DIVISOR, QUOTIENT, MULTIPLE},
    {OPERATION_SUBTRACT, DIVIDEND, MULTIPLE, REMAINDER},
};

typedef struct {
    const ValueGraph *graph;
    Analyser *analyser;
    const StatementList *body;
    const Value *dividend;
    uint64_t divisor;
} Bypass;

bool divides_by_constant(const ValueGraph *graph, const Value *value) {
    if (value->part != PART_RESULT || !value->is_set || !operation_divides(value->operation))
        return false;
    const Value *dividend = value_source(graph, value, 0), *divisor = value_source(graph, value, 1);
    return value_is_constant(divisor) && (dividend->reach || divisor->reach);
}

static const Value *source(const Bypass *bypass, const Value *value, unsigned index) {
    return value_source(bypass->graph, value, index);
}

static bool is_constant(const Value *value, uint64_t constant) {
    return value_is_constant(value) && value->range.low == constant;
}

static const Value *original(const Bypass *bypass, const Value *value) {
    for (unsigned depth = 0;
         depth < MAX_DEPTH && value->operation.kind == OPERATION_MOVE && value->sources[0] != ANY_VALUE;
         depth++)
        value = source(bypass, value, 0);
    return value;
}

/* Whether it gives its first source back, if that is below 2^32. */
static bool keeps_small_values(const Bypass *bypass, const Value *value) {
    Operation operation = value->operation;
    if (operation.kind == OPERATION_CONVERT)
        return (operation.bits == 64 || (operation.bits == 32 && !operation.is_signed)) &&
               operation.result_bits == value->bits && !operation.saturates;
    return operation.kind == OPERATION_MOVE ||
           (operation.kind == OPERATION_AND && is_constant(source(bypass, value, 1), UINT32_MAX));
}

static Formula formula_of(const Bypass *bypass, const Value *value, unsigned depth) {
    Operation operation = value->operation;
    if (value == bypass->dividend)
        return DIVIDEND;
    if (is_constant(value, bypass->divisor))
        return DIVISOR;
    if (depth == MAX_DEPTH || value->bits < 32 || !operation_is_computed(operation))
        return OTHER;
    if (keeps_small_values(bypass, value))
        return formula_of(bypass, source(bypass, value, 0), depth + 1);
    bool minds_sign = operation_divides(operation) || operation.result_bits != operation.bits;
    if (operation.high_half || operation.saturates || operation.bits < 32 ||
        (minds_sign && operation.is_signed && operation.bits == 32))
        return OTHER;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].kind == operation.kind &&
            formula_of(bypass, source(bypass, value, 0), depth + 1) == rules[i].a &&
            formula_of(bypass, source(bypass, value, 1), depth + 1) == rules[i].b)
            return rules[i].result;
    return OTHER;
}

/* If the branch asks whether the high half of something is 0: that, and in which case it is taken. */
static const Value *tested_value(const Bypass *bypass, const Value *branch, bool *taken_if_small) {
    const Value *test = source(bypass, branch, 0);
    bool negated = test->operation.kind == OPERATION_NOT;
    if (negated)
        test = source(bypass, test, 0);
    Operation compare = test->operation;
    if (compare.kind != OPERATION_COMPARE || compare.combine != COMBINE_NONE || compare.bits != 64 ||
        (compare.orders != ORDER_EQUAL && compare.orders != (ORDER_ANY ^ ORDER_EQUAL)) ||
        !is_constant(source(bypass, test, 1), 0))
        return NULL;
    *taken_if_small = (compare.orders == ORDER_EQUAL) != negated;
    const Value *half = source(bypass, test, 0), *operand = source(bypass, half, 1);
    bool is_high_half = (half->operation.kind == OPERATION_AND && is_constant(operand, ~all_ones(32))) ||
                        (half->operation.kind == OPERATION_SHIFT_RIGHT && is_constant(operand, 32));
    return is_high_half ? original(bypass, source(bypass, half, 0)) : NULL;
}

static bool test_covers_dividend(const Bypass *bypass, const Value *tested) {
    if (tested == bypass->dividend)
        return true;
    return tested->operation.kind == OPERATION_OR &&
           (original(bypass, source(bypass, tested, 0)) == bypass->dividend ||
            original(bypass, source(bypass, tested, 1)) == bypass->dividend);
}

/* How many instructions it has beside a closing bra, or -1 if it may do more than write registers. */
static int count_computations(const Bypass *bypass, const Block *block) {
    if (block->end - block->first > MAX_SIDE_STATEMENTS || !block->out || block->out->next_out)
        return -1;
    int count = 0, followed = 0;
    for (uint32_t i = block->first; i < block->end; i++) {
        const Statement *statement = &bypass->body->items[i];
        if (statement->guarded || statement->kind == STATEMENT_UNKNOWN)
            return -1;
        count += statement->kind == STATEMENT_INSTRUCTION &&
                 statement_role(bypass->analyser->module, statement) != ROLE_BRANCH;
    }
    Run values = bypass->graph->block_values[block->index];
    for (ValueId id = values.first; id < values.end; id++) {
        const Value *value = &bypass->graph->values.items[id];
        bool may_fault = value->operation.kind == OPERATION_LOAD && value->origin.kind != ORIGIN_BYTES;
        followed += value->part == PART_RESULT && !may_fault;
    }
    return count == followed ? count : -1;
}

/* Where the edge leads, past blocks that only branch. */
static const Block *destination(const Bypass *bypass, const Edge *edge) {
    for (unsigned hop = 0; hop < MAX_HOPS && !count_computations(bypass, edge->to); hop++)
        edge = edge->to->out;
    return edge->to;
}

/* Likewise, but NULL if there is another way in: the values there would change with the branch. */
static const Block *side_of(const Bypass *bypass, const Edge *edge) {
    const Block *side = destination(bypass, edge);
    while (edge->to != side && !edge->to->in->next_in)
        edge = edge->to->out;
    return edge->to->in->next_in ? NULL : side;
}

static const Value *last_write(const Bypass *bypass, const Block *side, RegisterId target) {
    Run values = bypass->graph->block_values[side->index];
    for (ValueId id = values.end; id-- > values.first;)
        if (bypass->graph->values.items[id].target == target)
            return &bypass->graph->values.items[id];
    return NULL;
}

static bool are_equal(const Bypass *bypass, const Value *a, const Value *b) {
    if (original(bypass, a) == original(bypass, b) || (value_is_constant(a) && is_constant(b, a->range.low)))
        return true;
    Formula formula = formula_of(bypass, a, 0);
    return formula != OTHER && formula == formula_of(bypass, b, 0);
}

/* Whether all that `one` leaves for other blocks to see is left by `other` too. */
static bool is_matched_by(const Bypass *bypass, const Block *one, const Block *other) {
    Run values = bypass->graph->block_values[one->index];
    for (ValueId id = values.first; id < values.end; id++) {
        RegisterId target = bypass->graph->values.items[id].target;
        if (target == NO_REGISTER || bypass->graph->registers.items[target].named_in != MANY_BLOCKS)
            continue;
        const Value *match = last_write(bypass, other, target);
        if (!match || !are_equal(bypass, last_write(bypass, one, target), match))
            return false;
    }
    return true;
}

static bool find_division(Bypass *bypass, const Block *side) {
    Run values = bypass->graph->block_values[side->index];
    for (ValueId id = values.first; id < values.end; id++) {
        const Value *value = &bypass->graph->values.items[id];
        if (value->bits != 64 || !divides_by_constant(bypass->graph, value) || value->sources[0] == ANY_VALUE)
            continue;
        bypass->dividend = original(bypass, source(bypass, value, 0));
        bypass->divisor = source(bypass, value, 1)->range.low;
        return bypass->divisor && bypass->divisor <= UINT32_MAX;
    }
    return false;
}

const Edge *bypass_wide_edge(const ValueGraph *graph, Analyser *analyser, const StatementList *body,
                             const Value *branch) {
    Bypass bypass = {graph, analyser, .body = body};
    bool taken_if_small;
    const Value *tested = tested_value(&bypass, branch, &taken_if_small);
    if (!tested)
        return NULL;
    const Edge *first = graph->flow.blocks[branch->place].out, *second = first->next_out;
    const Edge *to_wide = first->falls_through == taken_if_small ? first : second;
    const Block *wide = side_of(&bypass, to_wide);
    const Block *narrow = side_of(&bypass, to_wide == first ? second : first);
    if (!wide || !narrow || wide == narrow || count_computations(&bypass, wide) <= 0 ||
        count_computations(&bypass, narrow) <= 0 ||
        destination(&bypass, wide->out) != destination(&bypass, narrow->out))
        return NULL;
    bool is_proven = find_division(&bypass, wide) && test_covers_dividend(&bypass, tested) &&
                     is_matched_by(&bypass, wide, narrow) && is_matched_by(&bypass, narrow, wide);
    return is_proven ? to_wide : NULL;
}
