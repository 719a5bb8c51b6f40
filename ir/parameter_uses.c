/* Each divisor and guard is traced back to the bytes of the parameters that it comes from. */
#include "ir/parameter_uses.h"

#include "ir/fixed_values.h"
#include "ir/launch_facts.h"
#include "ir/loops.h"
#include "ir/own_names.h"
#include "ir/parameters.h"
#include "ir/values.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Module *module;
    const Function *kernel;
    const ValueGraph *graph;
    const Fixity *fixities;
    Loop **loop_of;
    uint8_t *uses; /* by value */
    VECTOR(ValueId) waiting;
    ParameterUses found;
} Tracer;

static Directive field_type(const Value *value) {
    unsigned size = value->origin.size;
    if ((value->is_float || value->operation.result_float) && 8 * size == value->bits)
        return size == 4 ? DIRECTIVE_F32 : DIRECTIVE_F64;
    return unsigned_type(size) + (value->origin.is_signed ? DIRECTIVE_S8 - DIRECTIVE_U8 : 0);
}

/* False if the value is not the bytes of a whole parameter or of a field. */
static bool note_bytes(Tracer *tracer, const Value *value, unsigned use) {
    Origin origin = value->origin;
    if (origin.kind != ORIGIN_BYTES || (origin.size & (origin.size - 1)) || origin.offset % origin.size)
        return false;
    Parameter parameter = parameter_read(tracer->module, tracer->kernel, origin.parameter);
    ParameterUse found = {origin.parameter, .type = parameter.type, .uses = use};
    if (parameter.is_aggregate)
        found = (ParameterUse){origin.parameter, (uint32_t)origin.offset, true, field_type(value), use};
    if ((uint64_t)origin.offset + origin.size <= parameter.size && directive_size(found.type) <= 64)
        VECTOR_PUSH(tracer->arena, &tracer->found, found);
    return true;
}

static bool compares_loaded_data(const Tracer *tracer, const Value *compare) {
    for (unsigned i = 0; i < 2; i++) {
        const Value *source = value_source(tracer->graph, compare, i);
        bool is_opaque =
            source->operation.kind == OPERATION_GIVEN || source->operation.kind == OPERATION_LOAD;
        if (is_opaque && !tracer->fixities[compare->sources[i]].is_fixed)
            return true;
    }
    return false;
}

/* Whether a value that is not fixed hands a use on to its sources. A loop's counter is followed round the
 * loop, but not into the sum that it starts from, which is most often an offset. */
static bool hands_on(const Tracer *tracer, ValueId id, unsigned use) {
    const Value *value = &tracer->graph->values.items[id];
    switch (value->operation.kind) {
    case OPERATION_BRANCH:
        return true;
    case OPERATION_MOVE:
    case OPERATION_NOT:
    case OPERATION_AND:
    case OPERATION_OR:
        return value->bits == 1 || (use == USE_LOOP && value->operation.kind == OPERATION_MOVE);
    case OPERATION_COMPARE:
        return use == USE_LOOP && !compares_loaded_data(tracer, value);
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return use == USE_LOOP && tracer->loop_of[tracer->fixities[id].block];
    case OPERATION_MERGE:
    case OPERATION_CONVERT:
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
    case OPERATION_SELECT:
        return use == USE_LOOP && value->bits > 1;
    default:
        return false;
    }
}

static void trace(Tracer *tracer, ValueId start, unsigned use) {
    VECTOR_PUSH(tracer->arena, &tracer->waiting, start);
    while (tracer->waiting.count) {
        ValueId id = tracer->waiting.items[--tracer->waiting.count];
        const Value *value = &tracer->graph->values.items[id];
        bool is_fixed = tracer->fixities[id].is_fixed;
        if (tracer->uses[id] & use || value_is_constant(value))
            continue;
        tracer->uses[id] |= use;
        if (is_fixed ? note_bytes(tracer, value, use) : !hands_on(tracer, id, use))
            continue;
        if (value->origin.kind == ORIGIN_BYTES && value->operation.kind != OPERATION_MERGE)
            VECTOR_PUSH(tracer->arena, &tracer->waiting, value->sources[0]);
        for (const Dependence *each = tracer->fixities[id].sources; each; each = each->next_source)
            if (use != USE_LOOP ||
                tracer->graph->values.items[each->source].operation.kind != OPERATION_BRANCH)
                VECTOR_PUSH(tracer->arena, &tracer->waiting, each->source);
    }
}

static bool leaves_loop(const Tracer *tracer, const Block *block) {
    const Loop *loop = tracer->loop_of[block->index];
    for_each_edge_out (edge, block)
        if (loop && !loop_holds(loop, tracer->loop_of[edge->to->index]))
            return true;
    return false;
}

/* The test of a version says nothing of the kernel's own needs. */
static bool is_version_test(const Tracer *tracer, const Block *block) {
    for (uint32_t i = block->first; i < block->end; i++)
        if (is_own_label(tracer->module, &tracer->kernel->body.items[i], TEST_LABEL))
            return true;
    return false;
}

static void trace_block(Tracer *tracer, const Block *block) {
    Run run = tracer->graph->block_values[block->index];
    for (ValueId id = run.first; id < run.end; id++) {
        const Value *value = &tracer->graph->values.items[id];
        bool divides = operation_divides(value->operation) || value->operation.kind == OPERATION_FLOAT_DIVIDE;
        if (divides && tracer->fixities[value->sources[1]].is_fixed)
            trace(tracer, value->sources[1], USE_DIVISOR);
        else if (value->part == PART_GUARD || value->part == PART_INDEX)
            trace(tracer, id, USE_BRANCH);
        else if (value->operation.kind == OPERATION_BRANCH && !tracer->fixities[id].is_fixed &&
                 leaves_loop(tracer, block))
            trace(tracer, id, USE_LOOP);
    }
}

int parameter_use_compare_places(const void *a, const void *b) {
    const ParameterUse *first = a, *second = b;
    if (first->index != second->index)
        return first->index < second->index ? -1 : 1;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    int widths = (int)directive_size(second->type) - (int)directive_size(first->type);
    return widths ? widths : (int)second->type - (int)first->type;
}

static int compare_worth(const void *a, const void *b) {
    int difference = (int)((const ParameterUse *)b)->uses - (int)((const ParameterUse *)a)->uses;
    return difference ? difference : parameter_use_compare_places(a, b);
}

/* A field takes in those that lie within it. */
static ParameterUses merged(Arena *arena, ParameterUses found) {
    ParameterUses uses = {0};
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, parameter_use_compare_places);
    for_each_item (use, &found) {
        ParameterUse *last = uses.count ? &VECTOR_LAST(&uses) : NULL;
        if (last && last->index == use->index && use->offset < last->offset + directive_size(last->type) / 8)
            last->uses |= use->uses;
        else
            VECTOR_PUSH(arena, &uses, *use);
    }
    if (uses.count)
        qsort(uses.items, uses.count, sizeof *uses.items, compare_worth);
    return uses;
}

ParameterUses parameter_uses(Arena *arena, Analyser *analyser, Function *kernel) {
    static const uint32_t any_size[3] = {0};
    if (!kernel->parameters.count)
        return (ParameterUses){0};
    Facts facts = {0};
    facts_set_launch(analyser->arena, &facts, analyser->module, any_size, any_size);
    const ValueGraph *graph = values_analyse(analyser, kernel, (Premises){&facts, .follows_arguments = true});
    if (graph->flow.obscure)
        return (ParameterUses){0};
    Arena *scratch = analyser->function_arena;
    Tracer tracer = {scratch,
                     analyser->module,
                     kernel,
                     graph,
                     fixed_values(scratch, graph),
                     loops_find(scratch, &graph->flow, graph->dominators),
                     .uses = ARENA_ARRAY(scratch, uint8_t, graph->values.count)};
    for (const Block *block = graph->flow.blocks; block < graph->flow.blocks + graph->flow.block_count;
         block++)
        if (!is_version_test(&tracer, block))
            trace_block(&tracer, block);
    return merged(arena, tracer.found);
}
