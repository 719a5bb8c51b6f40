#include "tool/tune/tune.h"

#include "tool/system/interrupt.h"
#include "tool/system/parallel.h"
#include "tool/system/temporary.h"

/* ptxas warns of a count below 2. */
static const unsigned counts[] = {2, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64};

typedef struct {
    Batch *batch;
    const Bench *bench;
    unsigned allowed_rise;
    Buffer rules; /* chosen so far */
    Arena *scratch;
} Tuner;

/* Every count on every module of one group. */
typedef struct {
    const Assembler *assembler;
    VECTOR(const Job *) jobs;
    RewriteOptions options[COUNT_OF(counts)];
    Cost *costs; /* by count, then by job */
} Round;

void group_write_rules(Arena *arena, Buffer *out, const Group *group, unsigned count) {
    for_each_item (member, &group->members)
        if (member->rule)
            buffer_format(arena, out, "%s .abi_preserve %u\n", member->rule, count);
}

static bool may_gain(const Batch *batch, const Group *group) {
    for_each_item (member, &group->members) {
        const Measured *measured = batch->jobs[member->module].result;
        if (measured && measured->cost.spill_bytes &&
            (group->has_indirect_call || names_find(&measured->near_spills, text_of(member->name))))
            return true;
    }
    return false;
}

static const char *obstacle_to(const Batch *batch, const Group *group) {
    if (group->lacks_a_side)
        return "a caller or a callee is in no input";
    if (group->has_old_target)
        return ".abi_preserve needs sm_80 or higher";
    if (!may_gain(batch, group))
        return "there are no spills to save";
    if (group->is_exposed && !batch->options.whole_program)
        return "other code may call it; if none does, give --whole-program";
    if (group->has_old_version && !batch->options.raise_version)
        return ".abi_preserve needs .version 9.0; give --raise-version";
    return NULL;
}

/* A rule that cannot be read leaves its error in the batch's diagnostics. */
static Contract *contract_with(Tuner *tuner, const Group *group, unsigned count) {
    Arena *arena = tuner->scratch;
    Buffer rules = {0};
    buffer_append(arena, &rules, buffer_text(tuner->batch->arena, &tuner->rules));
    group_write_rules(arena, &rules, group, count);
    return bench_contract(arena, tuner->bench, buffer_text(arena, &rules), tuner->batch->diagnostics);
}

static void measure(void *context, size_t index) {
    Round *round = context;
    round->costs[index] = tune_measure_under(round->jobs.items[index % round->jobs.count], round->assembler,
                                             &round->options[index / round->jobs.count]);
}

static void plan_round(Tuner *tuner, Round *round, const Group *group) {
    for_each_item (member, &group->members) {
        const Job *job = &tuner->batch->jobs[member->module];
        if (job->result && (!round->jobs.count || VECTOR_LAST(&round->jobs) != job))
            VECTOR_PUSH(tuner->scratch, &round->jobs, job);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        round->options[i] = tuner->batch->options;
        round->options[i].contract = contract_with(tuner, group, counts[i]);
    }
    round->costs = ARENA_ARRAY(tuner->scratch, Cost, COUNT_OF(counts) * round->jobs.count);
}

static bool is_better(Cost a, Cost b) {
    return a.spill_bytes != b.spill_bytes ? a.spill_bytes < b.spill_bytes : a.registers < b.registers;
}

static const Candidate *best_below(const Finding *finding, uint64_t spill_bytes, uint32_t allowed_rise) {
    const Candidate *best = NULL;
    for_each_item (candidate, &finding->candidates)
        if (!candidate->cost.fault && candidate->cost.rise <= allowed_rise &&
            candidate->cost.spill_bytes < spill_bytes && (!best || is_better(candidate->cost, best->cost)))
            best = candidate;
    return best;
}

static void choose(Finding *finding, unsigned allowed_rise) {
    finding->chosen = best_below(finding, finding->before.spill_bytes, allowed_rise);
    Cost reached = finding->chosen ? finding->chosen->cost : finding->before;
    finding->trade = best_below(finding, reached.spill_bytes, UINT32_MAX);
}

static void adopt(Tuner *tuner, const Round *round, const Finding *finding) {
    const Cost *costs =
        round->costs + (size_t)(finding->chosen - finding->candidates.items) * round->jobs.count;
    for (size_t i = 0; i < round->jobs.count; i++)
        ((Measured *)round->jobs.items[i]->result)->cost = costs[i];
    group_write_rules(tuner->batch->arena, &tuner->rules, finding->group, finding->chosen->count);
}

static void try_counts(Tuner *tuner, Finding *finding) {
    Round round = {.assembler = tuner->bench->assembler};
    plan_round(tuner, &round, finding->group);
    size_t tasks = COUNT_OF(counts) * round.jobs.count;
    parallel_for(tasks, tuner->batch->threads, measure, NULL, &round);

    for_each_item (job, &round.jobs)
        cost_add(&finding->before, ((const Measured *)(*job)->result)->cost);
    for (size_t i = 0; i < tasks; i++) {
        if (i % round.jobs.count == 0)
            VECTOR_PUSH(tuner->batch->arena, &finding->candidates,
                        (Candidate){.count = counts[i / round.jobs.count]});
        cost_add(&VECTOR_LAST(&finding->candidates).cost, round.costs[i]);
        if (round.costs[i].fault == FAULT_SYSTEM && !tuner->batch->diagnostics->errors &&
            !interrupt_pending())
            diagnose(tuner->batch->diagnostics, DIAGNOSTIC_SYSTEM,
                     IN_FILE(round.jobs.items[i % round.jobs.count]->unit->name),
                     "cannot assemble this module again; see that it is unchanged, that memory is free and "
                     "that %s has room",
                     temporary_root());
    }
    choose(finding, tuner->allowed_rise);
    if (finding->chosen)
        adopt(tuner, &round, finding);
    arena_reset(tuner->scratch);
}

static Groups groups_of(const Batch *batch) {
    Summary **summaries = ARENA_ARRAY(batch->arena, Summary *, batch->units.count + 1);
    for (size_t i = 0; i < batch->units.count; i++)
        summaries[i] = batch->jobs[i].summary;
    return link_groups(batch->arena, summaries, batch->units.count);
}

static void show_progress(const Batch *batch, size_t done, size_t total) {
    if (batch->observer && batch->observer->progress && total > 1)
        batch->observer->progress(batch->observer, done, total);
}

/* Groups can share a caller, so each is measured on top of the choices before it. */
Findings tune_run(Batch *batch, const Bench *bench, unsigned allowed_rise) {
    Tuner tuner = {batch, bench, allowed_rise, {0}, arena_child(batch->arena)};
    Findings findings = {0};
    batch->visit = tune_measure_input;
    batch->context = (void *)bench->assembler;
    batch_run(batch);
    if (batch_status(batch) != STATUS_OK)
        return findings;
    Groups groups = groups_of(batch);
    for (size_t i = 0; i < groups.count && !batch->diagnostics->errors; i++) {
        Finding finding = {.group = &groups.items[i], .obstacle = obstacle_to(batch, &groups.items[i])};
        show_progress(batch, i, groups.count);
        if (!finding.obstacle)
            try_counts(&tuner, &finding);
        VECTOR_PUSH(batch->arena, &findings, finding);
    }
    show_progress(batch, groups.count, groups.count);
    return findings;
}
