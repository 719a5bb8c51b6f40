#include "rewrite/specialize_rules.h"

#include "ir/launch_bounds.h"
#include "ir/own_names.h"
#include "ir/parameters.h"
#include "rewrite/block_shape.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    Rewrite *rewrite;
    const Module *module;
    const Function *kernel;
    bool has_errors;
} Judge;

/* Why a rule does not fit the kernel. All zeros if it does. */
typedef struct {
    const char *reason;
    Location location;
    const Statement *cause; /* or NULL */
} Misfit;

static Dim3 block_of(const Conditions *conditions) {
    return (Dim3){{conditions->ntid[0], conditions->ntid[1], conditions->ntid[2]}};
}

static Misfit block_misfit(const Judge *judge, const Rule *rule) {
    const Statement *required = function_directive(judge->kernel, DIRECTIVE_REQNTID);
    const Statement *bound = required ? required : function_directive(judge->kernel, DIRECTIVE_MAXNTID);
    Dim3 block = block_of(&rule->conditions), stated;
    if (!block.size[0] || !bound || !directive_dimensions(judge->module, bound, &stated))
        return (Misfit){0};
    if (required ? !memcmp(&block, &stated, sizeof block) : block_threads(block) <= block_threads(stated))
        return (Misfit){0};
    const char *reason = arena_format(
        judge->arena, "its %s %" PRIu64 ", %" PRIu64 ", %" PRIu64 " allows no block of %u, %u, %u",
        directive_spelling(bound->name), stated.size[0], stated.size[1], stated.size[2],
        rule->conditions.ntid[0], rule->conditions.ntid[1], rule->conditions.ntid[2]);
    return (Misfit){reason, rule->location, bound};
}

/* What is wrong, in words that follow the parameter's type; or NULL. */
static const char *read_condition(const Judge *judge, const ParameterCondition *condition,
                                  const Parameter *parameter, BytesFact *fact) {
    if (!condition->type && parameter->is_aggregate)
        return arena_format(judge->arena,
                            "which takes no single value; name a field, as in '.param %u+0 .u32'",
                            condition->index);
    Directive type = condition->type ? condition->type : (Directive)parameter->type;
    *fact = (BytesFact){condition->index, condition->offset, directive_size(type) / 8, 0};
    const char *why = literal_bits(&condition->value, type, &fact->bits);
    if (why)
        return arena_format(judge->arena, "and the value does not fit, because %s", why);
    if ((uint64_t)fact->offset + fact->size > parameter->size)
        return arena_format(judge->arena, "which has no %s at offset %u", directive_spelling(type),
                            fact->offset);
    return NULL;
}

static void add_aligned_pieces(Arena *arena, Facts *facts, BytesFact fact, uint64_t alignment) {
    uint32_t size = fact.size;
    while ((fact.offset | alignment) % size)
        size /= 2;
    for (uint32_t at = 0; at < fact.size; at += size)
        VECTOR_PUSH(
            arena, &facts->bytes,
            (BytesFact){fact.parameter, fact.offset + at, size, fact.bits >> 8 * at & all_ones(8 * size)});
}

static Misfit add_condition(const Judge *judge, const ParameterCondition *condition, Facts *facts) {
    uint32_t count = judge->kernel->parameters.count;
    if (condition->index >= count) {
        const char *those = count ? arena_format(judge->arena, "its last is %u, counting from 0", count - 1)
                                  : "it takes none";
        return (Misfit){arena_format(judge->arena, "it has no parameter %u; %s", condition->index, those),
                        condition->location, NULL};
    }
    Parameter parameter = parameter_read(judge->module, judge->kernel, condition->index);
    BytesFact fact;
    const char *why = read_condition(judge, condition, &parameter, &fact);
    if (!why) {
        add_aligned_pieces(judge->arena, facts, fact, parameter.align);
        return (Misfit){0};
    }
    return (Misfit){arena_format(judge->arena, "its parameter %u is %s, %s", condition->index,
                                 parameter_type_text(judge->arena, judge->module, &parameter), why),
                    condition->location, &judge->kernel->parameters.items[condition->index]};
}

static int compare_places(const void *a, const void *b) {
    const BytesFact *first = a, *second = b;
    uint64_t x = (uint64_t)first->parameter << 32 | first->offset,
             y = (uint64_t)second->parameter << 32 | second->offset;
    return (x > y) - (x < y);
}

static Misfit read_version(const Judge *judge, KernelVersion *version) {
    Misfit misfit = block_misfit(judge, version->rule);
    for_each_item (condition, &version->rule->conditions.parameters)
        if (!misfit.reason)
            misfit = add_condition(judge, condition, &version->facts);
    if (version->facts.bytes.count)
        qsort(version->facts.bytes.items, version->facts.bytes.count, sizeof(BytesFact), compare_places);
    return misfit;
}

/* _ntid256x1x1_p2u32is4096_p3at4u32is80 */
static const char *conditions_name(Arena *arena, const KernelVersion *version) {
    const uint32_t *block = version->rule->conditions.ntid, *grid = version->rule->conditions.nctaid;
    Buffer name = {0};
    if (block[0])
        buffer_format(arena, &name, BLOCK_CONDITION "%ux%ux%u", block[0], block[1], block[2]);
    if (grid[0])
        buffer_format(arena, &name, "_nctaid%ux%ux%u", grid[0], grid[1], grid[2]);
    for_each_item (fact, &version->facts.bytes) {
        buffer_format(arena, &name, "_p%u", fact->parameter);
        if (fact->offset)
            buffer_format(arena, &name, "at%u", fact->offset);
        buffer_format(arena, &name, "u%uis%" PRIu64, 8 * fact->size, fact->bits);
    }
    return buffer_text(arena, &name).data;
}

static Diagnostic *refuse(Judge *judge, Location location, const char *reason) {
    judge->has_errors = true;
    return diagnose(judge->rewrite->diagnostics, DIAGNOSTIC_CONTRACT, location,
                    "cannot add a version of '%.*s': %s",
                    TEXT_ARG(name_text(judge->module, judge->kernel->name)), reason);
}

static void report_misfit(Judge *judge, Misfit misfit) {
    Diagnostic *error = refuse(judge, misfit.location, misfit.reason);
    report_note(judge->rewrite, error, misfit.cause ? misfit.cause->span : judge->kernel->name_span, "%s",
                misfit.cause ? "the kernel has this" : "the kernel is defined here");
}

static void add_version(Judge *judge, KernelVersions *versions, KernelVersion version) {
    const Rule *rule = version.rule, *first = versions->count ? versions->items[0].rule : rule;
    if (rule->conditions.only != first->conditions.only) {
        Diagnostic *error = refuse(judge, rule->location, "either all its versions are .only, or none is");
        note(judge->rewrite->diagnostics, error, first->location, "this one %s .only",
             first->conditions.only ? "has" : "lacks");
        return;
    }
    for (size_t i = 0; i < versions->count; i++)
        if (!strcmp(versions->items[i].conditions, version.conditions))
            return;
    if (versions->count < MAX_VERSIONS)
        versions->items[versions->count++] = version;
    else if (!judge->has_errors)
        refuse(judge, rule->location,
               arena_format(judge->arena, "a kernel takes at most %d; remove some", MAX_VERSIONS));
}

static bool size_follows(const uint32_t wanted[3], const uint32_t given[3]) {
    return !wanted[0] || !memcmp(wanted, given, 3 * sizeof *wanted);
}

/* Whether each launch that fits `later` fits `earlier` too. */
static bool covers(const Judge *judge, const KernelVersion *earlier, const KernelVersion *later) {
    for_each_item (fact, &earlier->facts.bytes) {
        BytesFact given = *fact;
        if (!facts_of_bytes(&later->facts, &given) || given.bits != fact->bits)
            return false;
    }
    const Conditions *wanted = &earlier->rule->conditions, *given = &later->rule->conditions;
    return size_follows(wanted->nctaid, given->nctaid) &&
           (size_follows(wanted->ntid, given->ntid) || function_directive(judge->kernel, DIRECTIVE_REQNTID));
}

/* Here the first rule wins, and for directives the last, so this is easily got wrong. Once for each rule. */
static void check_order(const Judge *judge, const KernelVersions *versions, size_t index) {
    const KernelVersion *version = &versions->items[index];
    RuleUse *use = &judge->rewrite->rule_uses[version->rule->number];
    for (size_t i = 0; i < index && !(*use & USE_EXPLAINED); i++) {
        if (!covers(judge, &versions->items[i], version))
            continue;
        *use |= USE_EXPLAINED;
        Diagnostics *diagnostics = judge->rewrite->diagnostics;
        Diagnostic *warning =
            diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, version->rule->location,
                     "this version of '%.*s' can never run, since an earlier one takes all its launches",
                     TEXT_ARG(name_text(judge->module, judge->kernel->name)));
        note(diagnostics, warning, versions->items[i].rule->location,
             "move it above this rule, or remove it");
    }
}

KernelVersions versions_from_rules(Arena *arena, Rewrite *rewrite, const KernelRules *kernel, Traits traits) {
    Judge judge = {arena, rewrite, rewrite->module, .kernel = kernel->symbol->definition};
    KernelVersions versions = {0};
    for_each_item (rule, &kernel->rules) {
        KernelVersion version = {.rule = *rule};
        Misfit misfit = read_version(&judge, &version);
        if (misfit.reason && (*rule)->is_glob) {
            rule_passes_over(rewrite, *rule, judge.kernel, misfit.reason);
            continue;
        }
        rule_applies(rewrite, *rule);
        version.conditions = conditions_name(arena, &version);
        if (misfit.reason)
            report_misfit(&judge, misfit);
        else
            add_version(&judge, &versions, version);
    }
    versions.count *= !judge.has_errors;
    for (size_t i = 0; i < versions.count; i++) {
        const Rule *rule = versions.items[i].rule;
        check_order(&judge, &versions, i);
        if (rule->conditions.only)
            check_block_shape(rewrite, rule, judge.kernel, traits, block_of(&rule->conditions));
    }
    return versions;
}
