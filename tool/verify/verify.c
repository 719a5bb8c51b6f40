#include "tool/verify/verify.h"

#include "emit/diff.h"
#include "tool/repack/binaries.h"
#include "tool/system/interrupt.h"
#include "tool/system/temporary.h"
#include "tool/verify/device_link.h"
#include "tool/verify/idle_budgets.h"
#include "tool/verify/imports.h"
#include "tool/verify/launch.h"
#include "tool/verify/link_target.h"
#include "tool/verify/shard.h"
#include "tool/verify/shipped.h"

typedef struct {
    Verification settings;
    Batch *batch;
    Binaries *binaries;
    Shipped *shipped;
    const Share *shares; /* for each unit, under --shard */
    DeviceLink link;
} Verifier;

/* One module's way through ptxas. */
typedef struct {
    const Verifier *verifier;
    const Assembler *assembler;
    Job *job;
    Verified *verified;
    Prepared rewritten, input; /* the second only if it is compared, and differs */
} Visit;

/* The input as it came, with its own header. Its kernels are those that the result has in this shard. */
static Prepared prepare_input(const Assembler *assembler, Job *job) {
    Module *module = pipeline_parse(job->arena, job->unit->name, job->text, &job->diagnostics);
    return assembler_prepare(job->arena, assembler, job->unit, module, symbols_collect(job->arena, module),
                             job->rewrite->options->shared_names);
}

static const NameTable *names_in(Arena *arena, const Usage *usage) {
    NameTable *names = ARENA_NEW(arena, NameTable);
    for_each_item (function, usage)
        if (function->is_kernel || usage_has(function, FIGURE_REGISTERS))
            names_intern(arena, names, text_of(function->name));
    return names;
}

static void compare_with_input(Visit *visit, Trial *trial) {
    Job *job = visit->job;
    Assembly before = {.outcome = ASSEMBLY_ACCEPTED, .transcript.usage = trial->usage};
    if (job->changed && trial->usage.count) {
        visit->input.kernels = visit->verified->share.count ? names_in(job->arena, &trial->usage) : NULL;
        before = assembler_run_for(job->arena, visit->assembler, &visit->input, trial->architecture);
    }
    if (!assembly_is_verdict(before.outcome))
        assembler_report(job->arena, &visit->input, &before, NULL, &job->diagnostics);
    trial->has_before = before.outcome == ASSEMBLY_ACCEPTED;
    if (trial->has_before)
        trial->before = usage_copy(&job->kept, &before.transcript.usage);
}

static void judge(Visit *visit, const Assembly *assembly) {
    const Verification *settings = &visit->verifier->settings;
    Job *job = visit->job;
    Trial trial = {.architecture = assembly->architecture,
                   .outcome = assembly->outcome,
                   .relocatable = assembly->relocatable,
                   .source = assembly->is_from_cache ? SOURCE_CACHE : SOURCE_PTXAS,
                   .release = visit->assembler->ptxas->release};
    if (trial.outcome == ASSEMBLY_ACCEPTED) {
        trial.usage = usage_copy(&job->kept, &assembly->transcript.usage);
        if (settings->compare)
            compare_with_input(visit, &trial);
        launch_check(job, &trial);
        budget_check(&settings->budget, job, &trial);
        if (visit->verifier->link.folder)
            device_link_keep(&visit->verifier->link, job, visit->verified->trials.count, assembly->cubin);
    }
    VECTOR_PUSH(&job->kept, &visit->verified->trials, trial);
}

static const Trial *trial_on(const Verified *verified, Target architecture) {
    for_each_item (trial, &verified->trials)
        if (target_equals(trial->architecture, architecture))
            return trial;
    return NULL;
}

/* A binary may hold cubins of one module for several GPUs. Unless the user chose, it is assembled for each.
 */
static void account_for_cubins(Visit *visit, const Assembly *first) {
    Job *job = visit->job;
    const Verification *settings = &visit->verifier->settings;
    bool may_add =
        !visit->assembler->architectures.count && !settings->link && first->outcome == ASSEMBLY_ACCEPTED;
    Offsprings cubins = shipped_offspring(job);
    for_each_item (cubin, &cubins) {
        Target architecture = cubin->entry->target;
        if (may_add && !trial_on(visit->verified, architecture) &&
            target_runs_on(job->target, architecture)) {
            Assembly assembly =
                assembler_run_for(job->arena, visit->assembler, &visit->rewritten, architecture);
            if (assembly.outcome == ASSEMBLY_UNSUPPORTED)
                continue;
            assembler_report(job->arena, &visit->rewritten, &assembly, first, &job->diagnostics);
            judge(visit, &assembly);
        }
        const Trial *trial = trial_on(visit->verified, architecture);
        if (trial)
            shipped_account_for(visit->verifier->shipped, job, cubin, trial);
    }
}

static void assemble(Visit *visit) {
    Job *job = visit->job;
    const Assembly *assemblies =
        assembler_run_all(job->arena, visit->assembler, &visit->rewritten, &job->diagnostics);
    if (visit->verifier->settings.compare && job->changed)
        visit->input = prepare_input(visit->assembler, job);
    for (size_t run = 0; run < assembler_runs(visit->assembler); run++)
        judge(visit, &assemblies[run]);
    if (!visit->assembler->front_end_only)
        account_for_cubins(visit, assemblies);
}

static void try_job(const Verifier *verifier, Job *job) {
    const Assembler *assembler = &verifier->settings.assembler;
    Visit visit = {verifier, assembler, job, ARENA_NEW(&job->kept, Verified),
                   .rewritten =
                       assembler_prepare(job->arena, assembler, job->unit, job->module,
                                         rewrite_symbols(job->rewrite), job->rewrite->options->shared_names)};
    job->result = visit.verified;
    job->changed = visit.rewritten.edits.count > 0;
    binaries_visit(verifier->binaries, job, NULL);
    if (verifier->shares)
        visit.verified->share = visit.rewritten.selection.share = verifier->shares[job->index];
    if (verifier->settings.wants_diff && !visit.verified->share.index)
        visit.verified->diff = emit_diff(&job->kept, job->module->source, &visit.rewritten.edits);
    if (job->rewrite->options->whole_program)
        imports_note(job);
    assemble(&visit);
}

static void visit_job(Job *job, void *context) {
    const Verifier *verifier = context;
    if (assembler_takes(&verifier->settings.assembler, job))
        try_job(verifier, job);
    launch_check_text(job);
}

static void run_and_link(const char *folder, void *context) {
    Verifier *verifier = context;
    Batch *batch = verifier->batch;
    verifier->link.folder = folder;
    batch_run(batch);
    if (!batch->units.count || interrupt_pending())
        return;
    if (batch_status(batch) != STATUS_OK || !batch->jobs[0].result) {
        diagnose(batch->diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                 "nvlink was not run, since not every module passed");
        return;
    }
    const Verified *verified = batch->jobs[0].result;
    for (size_t run = 0; run < verified->trials.count; run++)
        device_link(&verifier->link, batch, run, verified->trials.items[run].architecture);
}

static void prepare_link(Verifier *verifier) {
    Assembler *assembler = &verifier->settings.assembler;
    Batch *batch = verifier->batch;
    assembler->relocatable = assembler->wants_cubin = true;
    if (!assembler->architectures.count && !batch->options.set_target.number && batch->units.count > 1)
        VECTOR_PUSH(batch->arena, &assembler->architectures, link_target(batch));
    verifier->link = (DeviceLink){.ptxas = assembler->ptxas->path, .time_limit = assembler->time_limit};
}

static void find_stale_code(const Verifier *verifier) {
    Batch *batch = verifier->batch;
    Arena *arena = arena_child(batch->arena);
    for_each_item (input, &batch->inputs.files) {
        if (input->container && batch->jobs && !interrupt_pending())
            binaries_finish(verifier->binaries, input, arena, NULL);
        arena_release(arena);
    }
}

static void run_batch(Verifier *verifier) {
    Batch *batch = verifier->batch;
    if (!verifier->settings.link || !verifier->settings.assembler.ptxas) {
        batch_run(batch);
        return;
    }
    prepare_link(verifier);
    int error = with_temporary_folder(batch->arena, run_and_link, verifier);
    if (error)
        diagnose_no_files(batch->diagnostics, NOWHERE, "nvlink", error);
}

/* What takes the figures of all the inputs. */
static void conclude(const Verifier *verifier, bool has_all_inputs) {
    const Verification *settings = &verifier->settings;
    Batch *batch = verifier->batch;
    bool has_figures = !settings->assembler.front_end_only;
    if (!has_figures || settings->link)
        shipped_refuse_without_ptx(batch, settings->link ? "--link" : "--quick");
    if (has_figures)
        shipped_judge_rest(verifier->shipped, &settings->budget, settings->shard);
    if (!settings->link)
        imports_check(batch);
    if (has_figures && has_all_inputs)
        budget_report_idle(&settings->budget, &settings->assembler, batch);
    if (!has_figures && budget_has_rules(batch->arena, &settings->budget))
        diagnose_as(batch->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, NOWHERE,
                    "the .budget rules were not checked, since --quick makes no machine code");
}

void verify_run(Batch *batch, const Verification *verification) {
    Verifier verifier = {.settings = *verification, .batch = batch};
    bool has_all_inputs = !batch->diagnostics->errors;
    if (verification->shard.count) {
        ShardPlan plan = shard_plan(batch->arena, &batch->units, verification->shard);
        batch->selected = plan.selected;
        verifier.shares = plan.shares;
    }
    const Ptxas *ptxas = verification->assembler.ptxas;
    verifier.binaries = binaries_begin(batch, (BinaryOptions){.ptxas = ptxas ? ptxas->path : NULL});
    verifier.shipped = shipped_begin(batch);
    batch->options.fails_oversized_blocks = true;
    batch->visit = visit_job;
    batch->context = &verifier;
    batch->wants_shared_names = !verification->assembler.front_end_only && !verification->link;
    run_batch(&verifier);
    find_stale_code(&verifier);
    if (batch->jobs && !interrupt_pending())
        conclude(&verifier, has_all_inputs);
    batch->context = NULL;
}
