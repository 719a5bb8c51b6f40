#include "tool/repack/cubins.h"

#include "tool/binary/entry.h"
#include "tool/repack/provenance.h"
#include "tool/repack/stale_remedy.h"
#include "tool/system/interrupt.h"
#include "tool/system/parallel.h"
#include "tool/toolchain/tool_diagnostics.h"

typedef struct Work Work;

typedef struct {
    Work *work;
    Rebuild rebuild;
    Arena *arena; /* its own, so that threads share none */
    bool has_run, is_unproved;
    bool has_assembly; /* to report */
    Assembly assembly;
    Text ptx;
    Extent result; /* the new entry, or empty */
} Task;

struct Work {
    Repack *repack;
    Ptxas *ptxas;
    VECTOR(Task) tasks;
    StaleCode stale;
    atomic_bool has_failed; /* then the rest, which may take hours, is not started */
    bool ran_out_of_memory;
};

static RecordedOptions without_debugging(Arena *arena, const RecordedOptions *options) {
    RecordedOptions kept = {0};
    for_each_item (argument, &options->arguments)
        if (!ptxas_option_is_for_debugging(text_of(*argument)))
            VECTOR_PUSH(arena, &kept.arguments, *argument);
    return kept;
}

static Text pack(const Task *task, const Entry *source, const Cubin *cubin) {
    const Rebuild *rebuild = &task->rebuild;
    if (!rebuild->cubin)
        return entry_for_new_cubin(task->arena, source, rebuild->target, rebuild->compression,
                                   task->assembly.cubin, cubin);
    Entry old = *rebuild->cubin;
    if (task->work->repack->batch->options.strip_debug)
        old = entry_without_debugging(task->arena, &old, TEXT(""));
    return entry_with_cubin(task->arena, &old, task->assembly.cubin, cubin);
}

/* Leaves no result if the source can no longer be read, which its file or the spool remembers. */
static void assemble(Task *task) {
    const Repack *repack = task->work->repack;
    Entry source = *task->rebuild.sources.items[0];
    if ((source.is_replaced && entry_parse(task->arena, source.replacement, &source)) ||
        entry_contents(task->arena, &source, &task->ptx))
        return;
    if (repack->batch->options.strip_debug)
        task->rebuild.options = without_debugging(task->arena, &task->rebuild.options);
    task->assembly = rebuild_assemble(task->arena, task->work->ptxas, &task->rebuild, task->ptx);
    Cubin cubin;
    if (task->assembly.outcome == ASSEMBLY_ACCEPTED && cubin_is_whole(task->arena, task->assembly.cubin) &&
        !cubin_inspect(task->arena, task->assembly.cubin, &cubin))
        task->result = spool_add(repack->spool, pack(task, &source, &cubin));
    task->has_assembly = !task->result.length || task->assembly.transcript.messages.count;
}

static void prove_and_assemble(void *context) {
    Task *task = context;
    const Work *work = task->work;
    Rebuild *rebuild = &task->rebuild;
    Proof proof = provenance_is_in_doubt(rebuild, work->ptxas)
                      ? provenance_prove(task->arena, work->ptxas, rebuild, &task->assembly)
                      : PROOF_FOUND;
    task->is_unproved = proof == PROOF_NONE;
    task->has_assembly = proof == PROOF_BROKEN_OFF;
    if (proof == PROOF_FOUND && work->repack->spool &&
        (!rebuild->cubin || change_of(work->repack, rebuild->sources.items[0])))
        assemble(task);
}

static void run_task(void *context, size_t index) {
    Work *work = context;
    Task *task = &work->tasks.items[index];
    task->has_run = work->has_failed || arena_try(task->arena, prove_and_assemble, task);
    if (!task->has_assembly)
        arena_release(task->arena);
}

static void report_assembly(const Task *task) {
    const Repack *repack = task->work->repack;
    const char *name = entry_name(task->arena, repack->container, task->rebuild.sources.items[0]);
    ToolSubject subject = {
        .tool = arena_format(task->arena, "ptxas for %s", target_name(task->rebuild.target).text)};
    if (task->ptx.data)
        subject.source =
            source_new(task->arena, arena_format(task->arena, "%s (rewritten)", name), task->ptx);
    diagnose_assembly(task->arena, &task->assembly, &subject, repack->diagnostics);
    if (task->assembly.outcome == ASSEMBLY_ACCEPTED && !task->result.length)
        diagnose(repack->diagnostics, DIAGNOSTIC_UNCHECKED, IN_FILE(name),
                 "%s wrote no whole cubin; make room in $TMPDIR, or name another with --ptxas", subject.tool);
}

static void take_result(void *context) {
    const Task *task = context;
    Work *work = task->work;
    Repack *repack = work->repack;
    const Rebuild *rebuild = &task->rebuild;
    const Entry *source = rebuild->sources.items[0];
    if (task->has_assembly)
        report_assembly(task);
    if (task->is_unproved)
        VECTOR_PUSH(repack->arena, &work->stale,
                    (Stale){.entry = rebuild->cubin,
                            .reason = provenance_explain(repack->arena, rebuild, work->ptxas),
                            .source = {source->target.number, rebuild->target.suffix},
                            .would_disagree = rebuild->would_disagree});
    work->has_failed = task->has_assembly && !task->result.length;
}

static void finish_task(void *context, size_t index) {
    Work *work = context;
    Task *task = &work->tasks.items[index];
    const Observer *observer = work->repack->batch->observer;
    if (!work->has_failed && !interrupt_pending() &&
        !(task->has_run && arena_try(work->repack->batch->arena, take_result, task)))
        work->has_failed = work->ran_out_of_memory = true;
    arena_release(task->arena);
    if (observer && observer->progress && work->tasks.count > 1)
        observer->progress(observer, index + 1, work->tasks.count);
}

/* Not while threads read the entries. */
static void put_in_place(Repack *repack, const Task *task) {
    Entry *entries = repack->container->entries.items;
    if (task->rebuild.cubin)
        entry_replace(task->rebuild.cubin, task->result);
    else
        VECTOR_PUSH(repack->arena, &entries[task->rebuild.sources.items[0] - entries].additions,
                    task->result);
    ++*(task->rebuild.cubin ? &repack->counts.rebuilt : &repack->counts.added);
}

static void warn_of_release(const Work *work) {
    for_each_item (task, &work->tasks) {
        const Rebuild *rebuild = &task->rebuild;
        if (!task->result.length || !rebuild->release ||
            rebuild->release == cuda_release(text_of(work->ptxas->release)))
            continue;
        diagnose_as(
            work->repack->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING,
            IN_FILE(work->repack->container->name),
            "its cubins came from CUDA %u.%u and the new ones from ptxas %s, so those need a driver and an "
            "nvlink that suit that release%s; --ptxas names another",
            VERSION_ARG(rebuild->release), work->ptxas->release,
            rebuild->options_are_known || !rebuild->cubin ? "" : ", and get its default options");
        return;
    }
}

bool cubins_build(Repack *repack, const Rebuilds *rebuilds, Ptxas *ptxas) {
    Work work = {.repack = repack, .ptxas = ptxas};
    const Observer *observer = repack->batch->observer;
    for_each_item (rebuild, rebuilds)
        VECTOR_PUSH(repack->arena, &work.tasks,
                    (Task){.work = &work, .rebuild = *rebuild, .arena = arena_child(repack->arena)});
    if (observer && observer->progress && work.tasks.count > 1)
        observer->progress(observer, 0, work.tasks.count);
    parallel_for(work.tasks.count, repack->batch->threads, run_task, finish_task, &work);
    if (work.ran_out_of_memory)
        arena_fail(repack->arena);
    if (work.has_failed || interrupt_pending())
        return false;
    for_each_item (task, &work.tasks)
        if (task->result.length)
            put_in_place(repack, task);
    warn_of_release(&work);
    stale_code_settle(repack, &work.stale);
    return true;
}
