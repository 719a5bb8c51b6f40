#include "tool/verify/verify.h"

#include "emit/diff.h"
#include "tool/repack/binaries.h"
#include "tool/system/interrupt.h"
#include "tool/system/temporary.h"
#include "tool/verify/device_link.h"

typedef struct {
    Verification settings;
    Batch *batch;
    Binaries *binaries;
    DeviceLink link;
} Verifier;

/* The input as it came, with its own header. */
static Prepared prepare_input(const Assembler *assembler, Job *job) {
    Module *module = pipeline_parse(job->arena, job->unit->name, job->text, &job->diagnostics);
    return assembler_prepare(job->arena, assembler, job->unit, module, symbols_collect(job->arena, module),
                             job->rewrite->options->shared_names);
}

static void compare_with_input(const Assembler *assembler, Job *job, Verified *verified) {
    Prepared input = job->changed ? prepare_input(assembler, job) : (Prepared){0};
    for (size_t run = 0; run < verified->trials.count; run++) {
        Trial *trial = &verified->trials.items[run];
        if (trial->outcome != ASSEMBLY_ACCEPTED)
            continue;
        Assembly before = {.outcome = ASSEMBLY_ACCEPTED, .transcript.usage = trial->usage};
        if (job->changed)
            before = assembler_run(job->arena, assembler, &input, run);
        if (!assembly_is_verdict(before.outcome))
            diagnose_assembly(job->arena, &before, &(ToolSubject){"ptxas", input.source, &input.edits, NULL},
                              &job->diagnostics);
        trial->has_before = before.outcome == ASSEMBLY_ACCEPTED;
        trial->before = usage_copy(&job->kept, &before.transcript.usage);
    }
}

static Trial judge(const Verifier *verifier, Job *job, const Assembly *assembly, size_t run) {
    Trial trial = {.architecture = assembly->architecture,
                   .outcome = assembly->outcome,
                   .relocatable = assembly->relocatable};
    if (trial.outcome != ASSEMBLY_ACCEPTED)
        return trial;
    trial.usage = usage_copy(&job->kept, &assembly->transcript.usage);
    Spending spending = {job->arena, job->module, rewrite_symbols(job->rewrite), trial.architecture,
                         &trial.usage};
    budget_check(&verifier->settings.budget, &spending, &job->diagnostics);
    if (verifier->link.folder)
        device_link_keep(&verifier->link, job, run, assembly->cubin);
    return trial;
}

static void visit(Job *job, void *context) {
    const Verifier *verifier = context;
    const Assembler *assembler = &verifier->settings.assembler;
    if (!assembler_takes(assembler, job))
        return;
    Prepared prepared = assembler_prepare(job->arena, assembler, job->unit, job->module,
                                          rewrite_symbols(job->rewrite), job->rewrite->options->shared_names);
    job->changed = prepared.edits.count > 0;
    binaries_visit(verifier->binaries, job, NULL);
    Verified *verified = job->result = ARENA_NEW(&job->kept, Verified);
    if (verifier->settings.wants_diff)
        verified->diff = emit_diff(&job->kept, prepared.source, &prepared.edits);
    const Assembly *assemblies = assembler_run_all(job->arena, assembler, &prepared, &job->diagnostics);
    for (size_t run = 0; run < assembler_runs(assembler); run++)
        VECTOR_PUSH(&job->kept, &verified->trials, judge(verifier, job, &assemblies[run], run));
    if (verifier->settings.compare)
        compare_with_input(assembler, job, verified);
}

/* What is linked together is assembled for one architecture, so it takes a first look at every header. */
static Target highest_target(const Batch *batch) {
    Diagnostics unseen = {.arena = batch->arena, .policy = &batch->options.policy};
    Batch survey = {.arena = batch->arena,
                    .threads = batch->threads,
                    .units = batch->units,
                    .parse_only = true,
                    .diagnostics = &unseen};
    batch_run(&survey);
    Target highest = {0};
    for (size_t i = 0; i < survey.units.count; i++)
        if (!highest.number || survey.jobs[i].target.number > highest.number ||
            target_runs_on(highest, survey.jobs[i].target))
            highest = survey.jobs[i].target;
    batch_release(&survey);
    return highest;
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
        VECTOR_PUSH(batch->arena, &assembler->architectures, highest_target(batch));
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

void verify_run(Batch *batch, const Verification *verification) {
    Verifier verifier = {
        .settings = *verification, .batch = batch, .binaries = binaries_begin(batch, (BinaryOptions){0})};
    batch->visit = visit;
    batch->context = &verifier;
    batch->wants_shared_names = !verification->assembler.front_end_only;
    if (verification->link && verification->assembler.ptxas) {
        prepare_link(&verifier);
        int error = with_temporary_folder(batch->arena, run_and_link, &verifier);
        if (error)
            diagnose_no_files(batch->diagnostics, NOWHERE, "nvlink", error);
    } else {
        batch_run(batch);
    }
    find_stale_code(&verifier);
    batch->context = NULL;
}
