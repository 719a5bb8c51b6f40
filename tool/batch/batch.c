#include "tool/batch/batch.h"

#include "api/source_lines.h"
#include "base/limits.h"
#include "check/abi/link.h"
#include "contract/contract.h"
#include "tool/batch/shared_names.h"
#include "tool/system/interrupt.h"
#include "tool/system/parallel.h"

#include <pthread.h>

/* Room for a module's text, tree and tables in one piece. Pages that stay untouched cost nothing. */
enum { ROOM_PER_BYTE = 3, LEAST_ROOM = 192 << 10 };

typedef struct {
    Batch *batch;
    size_t rule_count;
    size_t finished, selected;
    pthread_mutex_t lock; /* over the rest */
    Arena **idle;         /* one arena for each thread, used again and again */
    size_t idle_count;
    RuleUse *rule_uses;
    size_t fully_matched; /* jobs whose matches are in rule_uses */
} Run;

typedef struct {
    Run *run;
    Job *job;
} Step;

bool batch_selects(const Batch *batch, size_t index) {
    return !batch->selected || batch->selected[index];
}

static void record_matches(Run *run, const RuleUse *uses) {
    pthread_mutex_lock(&run->lock);
    for (size_t rule = 0; rule < run->rule_count; rule++)
        run->rule_uses[rule] |= uses[rule];
    run->fully_matched++;
    pthread_mutex_unlock(&run->lock);
}

static void make_room(Arena *arena, const Unit *unit) {
    size_t room = LEAST_ROOM + unit->size * (unit->input->is_stream ? ROOM_PER_BYTE - 1 : ROOM_PER_BYTE);
    if (unit->size > MAX_MODULE_SIZE)
        return;
    if (room > arena->chunk_size)
        arena_release(arena);
    arena_expect(arena, room);
}

static void process(void *context) {
    const Step *step = context;
    const Batch *batch = step->run->batch;
    Job *job = step->job;
    make_room(job->arena, job->unit);
    if (!unit_load(job->arena, job->unit, &job->text, &job->diagnostics))
        return;
    job->module = pipeline_parse(job->arena, job->unit->name, job->text, &job->diagnostics);
    if (!job->module)
        return;
    if (!batch->parse_only) {
        job->rewrite = pipeline_rewrite(job->module, unit_options(job->arena, job->unit, &batch->options),
                                        &job->diagnostics);
        job->counts = job->rewrite->counts;
        job->summary = pipeline_summary(&job->kept, job->rewrite);
        if (job->rewrite->rule_uses)
            record_matches(step->run, job->rewrite->rule_uses);
    }
    job->version = job->module->version;
    job->target = job->module->target;
    if (batch->visit && batch_selects(batch, job->index))
        batch->visit(job, batch->context);
    source_lines_note(job->arena, job->module, &job->diagnostics);
}

static void diagnose_memory(void *context) {
    Job *job = context;
    diagnose(&job->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(job->unit->name),
             "out of memory; allow the process more, or run fewer jobs at once with -j");
}

/* The job fails even if there is no memory left to say so. */
static void fail_for_memory(Job *job) {
    job->diagnostics.status = STATUS_USAGE;
    arena_try(&job->kept, diagnose_memory, job);
}

static void forget_module(Job *job) {
    job->text = (Text){0};
    job->module = NULL;
    job->rewrite = NULL;
}

static void work(void *context, size_t index) {
    Run *run = context;
    Job *job = &run->batch->jobs[index];
    pthread_mutex_lock(&run->lock);
    job->arena = run->idle[--run->idle_count];
    pthread_mutex_unlock(&run->lock);

    job->kept.parent = job->arena; /* only so that a failure in either unwinds to here */
    bool fitted = arena_try(job->arena, process, &(Step){run, job});
    job->kept.parent = NULL;
    if (!fitted) {
        forget_module(job);
        arena_release(job->arena);
        fail_for_memory(job);
    }
    if (run->batch->units.count == 1)
        return;

    forget_module(job);
    arena_reset(job->arena);
    pthread_mutex_lock(&run->lock);
    run->idle[run->idle_count++] = job->arena;
    pthread_mutex_unlock(&run->lock);
    job->arena = NULL;
}

static void show(const Batch *batch, Diagnostics *diagnostics) {
    if (batch->observer)
        batch->observer->diagnostics(batch->observer, diagnostics);
}

static void show_progress(const Run *run, size_t done) {
    const Observer *observer = run->batch->observer;
    if (observer && observer->progress && run->selected > 1)
        observer->progress(observer, done, run->selected);
}

static void finish(void *context, size_t index) {
    Run *run = context;
    Batch *batch = run->batch;
    Job *job = &batch->jobs[index];
    job->kept.parent = batch->arena;
    if (!batch_selects(batch, index) || interrupt_pending())
        return;
    show(batch, &job->diagnostics);
    show_progress(run, ++run->finished);
}

static void check_links(Batch *batch, Arena *scratch, Job *jobs, size_t job_count) {
    Summary **summaries = ARENA_ARRAY(scratch, Summary *, job_count);
    bool *at_fault = ARENA_ARRAY(scratch, bool, job_count);
    size_t count = 0;
    for (size_t i = 0; i < job_count; i++)
        if (jobs[i].summary)
            summaries[count++] = jobs[i].summary;
    if (count)
        link_check(scratch, summaries, count, batch->diagnostics, at_fault);
    for (size_t i = 0; i < job_count; i++)
        jobs[i].link_fault = jobs[i].summary && *at_fault++;
    arena_release(scratch);
}

/* An input that cannot be read might call anything, so then the program is not whole. */
static void find_shared_names(Batch *batch, bool has_all_inputs) {
    RewriteOptions *options = &batch->options;
    if (batch->parse_only || batch->unlinked || !(options->whole_program || batch->wants_shared_names))
        return;
    if (has_all_inputs && batch->units.count > 1)
        options->shared_names =
            shared_names_collect(batch->arena, &batch->units, batch->threads, batch->diagnostics);
    options->whole_program &= has_all_inputs && (batch->units.count == 1 || options->shared_names);
}

static void prepare(Run *run) {
    Batch *batch = run->batch;
    size_t count = batch->units.count;
    Job *jobs = ARENA_ARRAY(batch->arena, Job, count);
    for (size_t i = 0; i < count; i++) {
        jobs[i].unit = &batch->units.items[i];
        jobs[i].index = i;
        jobs[i].diagnostics = (Diagnostics){.arena = &jobs[i].kept, .policy = &batch->options.policy};
        run->selected += batch_selects(batch, i);
    }
    batch->jobs = jobs;

    run->rule_count = batch->options.contract ? contract_rule_count(batch->options.contract) : 0;
    run->rule_uses = ARENA_ARRAY(batch->arena, RuleUse, run->rule_count);
    run->idle_count = batch->threads < count ? batch->threads : count;
    run->idle = ARENA_ARRAY(batch->arena, Arena *, run->idle_count);
    for (size_t i = 0; i < run->idle_count; i++)
        run->idle[i] = arena_child(batch->arena);
}

void batch_run(Batch *batch) {
    Run run = {.batch = batch, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool has_all_inputs = !batch->diagnostics->errors;
    if (!batch->threads)
        batch->threads = 1;
    batch_show_diagnostics(batch);
    find_shared_names(batch, has_all_inputs);
    prepare(&run);
    show_progress(&run, 0);
    parallel_for(batch->units.count, batch->threads, work, finish, &run);
    if (run.finished < run.selected)
        show_progress(&run, run.selected);
    for (size_t i = 0; i < run.idle_count; i++)
        arena_release(run.idle[i]);
    if (batch->parse_only || interrupt_pending())
        return;

    Arena *scratch = arena_child(batch->arena);
    size_t linked = batch->unlinked ? 1 : batch->units.count;
    for (size_t first = 0; first < batch->units.count; first += linked)
        check_links(batch, scratch, &batch->jobs[first], linked);
    /* A rule may be meant for a module that could not be read. */
    if (run.rule_count && has_all_inputs && run.fully_matched && run.fully_matched == batch->units.count)
        contract_report_unused(batch->options.contract, run.rule_uses, batch->diagnostics);
    batch_show_diagnostics(batch);
}

void batch_show_diagnostics(Batch *batch) {
    show(batch, batch->diagnostics);
}

Status job_status(const Job *job) {
    return status_merge(job->diagnostics.status, job->link_fault ? STATUS_ERRORS : STATUS_OK);
}

Status batch_status(const Batch *batch) {
    Status status = batch->diagnostics->status;
    for (size_t i = 0; batch->jobs && i < batch->units.count; i++)
        if (batch_selects(batch, i))
            status = status_merge(status, job_status(&batch->jobs[i]));
    return status;
}

void batch_release(Batch *batch) {
    for (size_t i = 0; batch->jobs && i < batch->units.count; i++) {
        if (batch->jobs[i].arena)
            arena_release(batch->jobs[i].arena);
        arena_release(&batch->jobs[i].kept);
    }
    batch->jobs = NULL;
}
