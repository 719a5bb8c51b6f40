#include "tool/verify/idle_budgets.h"

#include "contract/budget.h"
#include "tool/verify/figure_words.h"

/* What became of a rule's limits. Each has a bit for each Figure. */
typedef struct {
    const Rule *rule;
    unsigned set, held; /* on some function; on one that has the figure */
} Effect;

typedef struct {
    const Assembler *assembler;
    Batch *batch;
    Matcher *matcher;
    Effect *effects; /* by Rule.number */
} Census;

/* `known` has the figures that the function can be held to. */
static void count_function(const Census *census, Text name, bool is_kernel, Target architecture,
                           unsigned known) {
    BudgetLimits limits = budget_limits(census->matcher, name, is_kernel, architecture);
    /* A rule for all functions is of use as a default, even if later ones override it for each kernel. */
    Rules selected = is_kernel ? matcher_selected(census->matcher, census->batch->arena) : (Rules){0};
    for_each_item (rule, &selected)
        census->effects[(*rule)->number].held = ~0U;
    for (Figure figure = 0; figure_words[figure].limit != SETTING_COUNT; figure++) {
        const Rule *rule = limits.of[figure_words[figure].limit].rule;
        if (!rule)
            continue;
        Effect *effect = &census->effects[rule->number];
        *effect = (Effect){rule, effect->set | 1U << figure, effect->held | (known & 1U << figure)};
    }
}

/* A limit on spills that cannot be held is already told as unchecked. */
static bool count_figures(const Census *census, const Verified *verified) {
    const unsigned spills = 1U << FIGURE_SPILL_STORES | 1U << FIGURE_SPILL_LOADS;
    for_each_item (trial, &verified->trials) {
        if (trial->outcome != ASSEMBLY_ACCEPTED)
            return false;
        for_each_item (function, &trial->usage)
            count_function(census, text_of(function->name), function->is_kernel, trial->architecture,
                           function->known | spills);
    }
    return true;
}

static void count_definitions(const Census *census, const Module *module, Target architecture) {
    for_each_item (function, &module->functions)
        if ((*function)->has_body)
            count_function(census, name_text(module, (*function)->name), (*function)->kind == FUNCTION_KERNEL,
                           architecture, ~0U);
}

/* For a module that other shards measure, in whole or in part. Its cubins are counted by their own jobs. */
static bool count_text(const Census *census, Arena *scratch, const Job *job) {
    static const DiagnosticPolicy usual;
    Diagnostics unheard = {.arena = scratch, .policy = &usual};
    Text text;
    Module *module =
        unit_load(scratch, job->unit, &text, &unheard) ? pipeline_parse(scratch, "", text, &unheard) : NULL;
    const Assembler *assembler = census->assembler;
    if (!module || !assembler->ptxas)
        return false;
    for_each_item (architecture, &assembler->architectures)
        count_definitions(census, module, *architecture);
    if (!assembler->architectures.count) {
        Target lowest = ptxas_lowest_architecture(scratch, assembler->ptxas, job->target);
        count_definitions(census, module, lowest.number > job->target.number ? lowest : job->target);
    }
    const Verified *verified = job->result;
    if (verified)
        for_each_item (trial, &verified->trials)
            count_definitions(census, module, trial->architecture);
    return true;
}

static bool count_job(const Census *census, const Job *job) {
    const Verified *verified = job->result;
    if (verified ? !count_figures(census, verified) : batch_selects(census->batch, job->index))
        return false;
    if (verified && !verified->share.count)
        return true;
    Arena *scratch = arena_child(census->batch->arena);
    bool is_read = count_text(census, scratch, job);
    arena_release(scratch);
    return is_read;
}

static void report_unheld(const Effect *effect, Diagnostics *diagnostics) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if ((effect->set & ~effect->held) >> figure & 1)
            diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, effect->rule->location,
                     "the limit on %s for '%s' does nothing: it falls only on device functions, which have "
                     "no such "
                     "figure here; put it on the kernels that call them",
                     figure_words[figure].heading, effect->rule->pattern.data);
}

void budget_report_idle(const Budget *budget, const Assembler *assembler, Batch *batch) {
    if (!budget_has_rules(batch->arena, budget))
        return;
    size_t count = contract_rule_count(budget->contract);
    RuleUse *uses = ARENA_ARRAY(batch->arena, RuleUse, count);
    Census census = {assembler, batch, matcher_new(batch->arena, budget->contract, RULE_BUDGET, uses),
                     ARENA_ARRAY(batch->arena, Effect, count)};
    for (size_t i = 0; i < batch->units.count; i++)
        if (!count_job(&census, &batch->jobs[i]))
            return;
    matcher_report_near_misses(census.matcher, batch->diagnostics);
    contract_report_unused_budgets(budget->contract, uses, batch->diagnostics);
    for (size_t i = 0; i < count; i++)
        report_unheld(&census.effects[i], batch->diagnostics);
}
