#include "rewrite/simplify_survey.h"

#include "rewrite/range_gains.h"
#include "tree/constant.h"

typedef uint32_t EstimateId;
enum { NO_ESTIMATE = 0, SIEVE_SIZE = 4096 };
/* What some register with that place in the sieve was given. */
enum { MAY_BE_REACHED = 1, MAY_BE_LITERAL = 2 };

/* A range that comes from a fact. */
typedef struct {
    Range range;
    EstimateId sources[MAX_SOURCES];
    uint32_t labels_passed;
    bool gains;
    bool varies; /* its register is written again after a label, as a loop's counter is */
} Estimate;

typedef struct {
    Module *module;
    Arena *arena;
    ScopeWalker *walker;
    const Facts *facts;
    VECTOR(Estimate) estimates;
    VECTOR(EstimateId) latest; /* by Binding.index */
    uint32_t labels_passed;
    uint8_t sieve[SIEVE_SIZE]; /* most registers are of no interest, and this saves looking them up */
} Survey;

static uint8_t *sieve_place(Survey *survey, const Operand *identifier) {
    Text name = operand_text(survey->module, identifier);
    uint32_t ending = 0;
    if (name.length >= sizeof ending)
        memcpy(&ending, name.data + name.length - sizeof ending, sizeof ending);
    else
        ending = (unsigned char)name.data[name.length - 1];
    return &survey->sieve[ending * 0x9E3779B1U / (UINT32_MAX / SIEVE_SIZE + 1)];
}

static EstimateId add_estimate(Survey *survey, Estimate estimate) {
    estimate.labels_passed = survey->labels_passed;
    VECTOR_PUSH(survey->arena, &survey->estimates, estimate);
    return (EstimateId)survey->estimates.count - 1;
}

static EstimateId *latest_of(Survey *survey, const Operand *identifier) {
    uint32_t index = scope_find(survey->walker, identifier).index;
    while (survey->latest.count <= index)
        VECTOR_PUSH(survey->arena, &survey->latest, NO_ESTIMATE);
    return &survey->latest.items[index];
}

static EstimateId estimate_named(Survey *survey, const Operand *identifier) {
    if (identifier->kind == OPERAND_REGISTER || !name_facts(survey->module, identifier->value)->special)
        return *sieve_place(survey, identifier) & MAY_BE_REACHED ? *latest_of(survey, identifier)
                                                                 : NO_ESTIMATE;
    NameId name = name_facts(survey->module, identifier->value)->base;
    int component = name_component(survey->module, identifier->value);
    const Range *range = facts_of_special(survey->facts, name, component);
    if (!range && component == COMPONENT_NONE)
        range = facts_of_special(survey->facts, name, 0);
    return range ? add_estimate(survey, (Estimate){.range = *range}) : NO_ESTIMATE;
}

static void write_estimate(Survey *survey, const Operand *result, const Estimate *estimate) {
    uint8_t *place = sieve_place(survey, result);
    if (!estimate && !(*place & MAY_BE_REACHED))
        return;
    *place |= MAY_BE_REACHED;
    EstimateId *latest = latest_of(survey, result);
    Estimate *old = &survey->estimates.items[*latest];
    old->varies |= *latest && old->labels_passed != survey->labels_passed;
    *latest = estimate ? add_estimate(survey, *estimate) : NO_ESTIMATE;
}

/* Vectors and pairs of results are left to the analysis. */
static bool has_lists(const Survey *survey, const Operand *result, Operation operation) {
    return operation.lanes > 1 || !operand_is_identifier(result) || result[1].kind == OPERAND_VECTOR ||
           (result->kind == OPERAND_NAME && name_component(survey->module, result->value) != COMPONENT_NONE);
}

static void read_ranges(const Survey *survey, const Operand *source, Operation operation,
                        const Estimate *estimate, Range *ranges) {
    for (unsigned i = 0; i < operation.source_count; i++, source = operand_next(source)) {
        uint64_t literal;
        Range range = survey->estimates.items[estimate->sources[i]].range;
        if (!operand_is_identifier(source) && operand_integer(survey->module, source, &literal))
            range = range_of(literal);
        ranges[i] = range_truncate(range, operation_source_bits(operation, i));
    }
}

static void survey_computation(Survey *survey, const Operand *result, const Operand *end,
                               Operation operation) {
    Estimate estimate = {0};
    unsigned count = 0;
    for (const Operand *source = result + 1; source < end; source = operand_next(source), count++)
        if (count < operation.source_count && operand_is_identifier(source))
            estimate.sources[count] = estimate_named(survey, source);
    if (count != operation.source_count)
        return;
    Range ranges[MAX_SOURCES] = {0};
    read_ranges(survey, result + 1, operation, &estimate, ranges);
    estimate.gains = range_gain(operation, ranges[0], ranges[1]) != GAIN_NONE;
    if (estimate.gains)
        add_estimate(survey, estimate); /* whatever later becomes of its register */
    estimate.range = range_compute(operation, ranges, operation.result_bits);
    bool says_nothing = range_equals(estimate.range, range_full(operation.result_bits));
    write_estimate(survey, result, says_nothing ? NULL : &estimate);
}

static bool names_an_estimate(Survey *survey, const Operand *first, const Operand *end) {
    for (const Operand *node = first; node < end; node++)
        if (operand_is_identifier(node) && estimate_named(survey, node))
            return true;
    return false;
}

static bool may_be_literal(Survey *survey, const Operand *last) {
    return !operand_is_identifier(last) || *sieve_place(survey, last) & MAY_BE_LITERAL;
}

/* Whether the analysis is wanted, whatever follows. */
static bool settles_it(Survey *survey, const Statement *statement, Operation operation) {
    const Operand *end = statement->operands + statement->node_count;
    const Operand *result =
        statement->operands + (statement->guarded ? operand_size(statement->operands) : 0);
    if (end - result < 2)
        return false;
    if (operation_divides(operation) && may_be_literal(survey, end - 1))
        return true;
    if (operation.kind == OPERATION_MOVE && end[-1].kind == OPERAND_INTEGER && operand_is_identifier(result))
        *sieve_place(survey, result) |= MAY_BE_LITERAL;
    if (!names_an_estimate(survey, operand_next(result), end))
        return false;
    if (has_lists(survey, result, operation))
        return true;
    survey_computation(survey, result, end, operation);
    return false;
}

static bool has_a_steady_gain(const Survey *survey) {
    for_each_item (estimate, &survey->estimates) {
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            estimate->varies |= survey->estimates.items[estimate->sources[i]].varies;
        if (estimate->gains && !estimate->varies)
            return true;
    }
    return false;
}

/* Nearly all arithmetic of 64 bits is of addresses. */
static bool is_surveyed(Operation operation) {
    return operation_is_computed(operation) && !operation_serves_arguments(operation) &&
           (operation.result_bits < 64 || operation_divides(operation));
}

bool facts_may_pay(Analyser *analyser, Function *function, const Facts *facts) {
    for_each_item (fact, &facts->specials)
        if (range_is_constant(fact->range))
            return true;
    if (!facts->specials.count)
        return false;
    arena_reset(analyser->function_arena);
    Survey survey = {analyser->module, analyser->function_arena, analyser->walker, .facts = facts};
    add_estimate(&survey, (Estimate){.range = range_full(64)});
    scope_enter(survey.walker, function);
    for_each_statement (statement, &function->body) {
        if (statement->kind == STATEMENT_LABEL)
            survey.labels_passed++;
        else if (statement->kind != STATEMENT_INSTRUCTION)
            scope_step(survey.walker, statement);
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        Operation operation = analyser_operation(analyser, statement);
        if (is_surveyed(operation) && settles_it(&survey, statement, operation))
            return true;
    }
    return has_a_steady_gain(&survey);
}
