#include "tool/repack/cubins.h"

#include "tool/binary/cubin.h"
#include "tool/binary/entry.h"
#include "tool/system/interrupt.h"
#include "tool/system/parallel.h"
#include "tool/toolchain/tool_diagnostics.h"

/* What clang may have given ptxas. It records none of it. */
static const char *const guesses[] = {"", "-O2", "-O1", "-O0", "-g --dont-merge-basicblocks --return-at-end"};

typedef struct {
    const Rebuild *rebuild;
    Ptxas *ptxas;
    Arena *arena; /* its own, so that threads share none */
    Text ptx;     /* no data if it sits this round out */
    RecordedOptions options;
    Assembly assembly;
    bool has_run;
    bool is_in_doubt; /* no guess at its options has yet given the old cubin back */
} Task;

typedef struct {
    Arena *arena;
    const Staleness *staleness;
    unsigned threads;
    Diagnostics *diagnostics;
    VECTOR(Task) tasks;
} Work;

static void assemble(void *context) {
    Task *task = context;
    const Rebuild *rebuild = task->rebuild;
    task->assembly = ptxas_assemble(task->arena, task->ptxas,
                                    &(AssemblyRequest){.text = task->ptx,
                                                       .architecture = rebuild->cubin->target,
                                                       .relocatable = rebuild->is_relocatable,
                                                       .wants_cubin = true,
                                                       .arguments = task->options.arguments.items,
                                                       .argument_count = task->options.arguments.count});
}

static void run_task(void *context, size_t index) {
    Task *task = (Task *)context + index;
    task->has_run = !task->ptx.data || arena_try(task->arena, assemble, task);
}

/* False after an interrupt. */
static bool run_round(Work *work) {
    parallel_for(work->tasks.count, work->threads, run_task, NULL, work->tasks.items);
    if (interrupt_pending())
        return false;
    for_each_item (task, &work->tasks)
        if (!task->has_run)
            arena_fail(work->arena);
    return true;
}

/* The plan has read it once, so this does not fail. */
static Cubin old_cubin(const Task *task) {
    Text bytes = TEXT("");
    Cubin cubin;
    entry_contents(task->arena, task->rebuild->cubin, &bytes);
    cubin_inspect(task->arena, bytes, &cubin);
    return cubin;
}

static void prepare_guess(Task *task, const char *guess) {
    task->ptx = (Text){0};
    if (!task->is_in_doubt)
        return;
    arena_reset(task->arena);
    entry_contents(task->arena, task->rebuild->source, &task->ptx);
    task->options = recorded_options_read(task->arena, text_of(guess));
    if (old_cubin(task).has_line_info && !strstr(guess, "-g"))
        VECTOR_PUSH(task->arena, &task->options.arguments, "-lineinfo");
    for_each_item (argument, &task->rebuild->options.arguments)
        VECTOR_PUSH(task->arena, &task->options.arguments, *argument);
}

static void judge_guess(Task *task) {
    AssemblyOutcome outcome = task->assembly.outcome;
    if (!task->is_in_doubt || outcome == ASSEMBLY_REJECTED || outcome == ASSEMBLY_CRASHED)
        return;
    Cubin old = old_cubin(task), again;
    /* If ptxas is out of order, the run that counts will say so. */
    task->is_in_doubt = outcome == ASSEMBLY_ACCEPTED &&
                        !cubin_inspect(task->arena, task->assembly.cubin, &again) &&
                        !cubin_code_equals(&old, &again);
}

static bool any_in_doubt(const Work *work) {
    for_each_item (task, &work->tasks)
        if (task->is_in_doubt)
            return true;
    return false;
}

/* Where nothing records the options, the right ones are those that make the old code from the old PTX. */
static bool find_options(Work *work) {
    for (size_t i = 0; i < COUNT_OF(guesses) && any_in_doubt(work); i++) {
        for_each_item (task, &work->tasks)
            prepare_guess(task, guesses[i]);
        if (!run_round(work))
            return false;
        for_each_item (task, &work->tasks)
            judge_guess(task);
    }
    return true;
}

static void give_up(const Work *work, const Task *task) {
    const char *reason = arena_format(
        task->arena,
        "its options are not recorded, and ptxas %s makes other code from its PTX with the usual ones",
        task->ptxas->release);
    stale_code_give_up(task->arena, work->staleness, task->rebuild->cubin, reason, work->diagnostics);
}

static bool take_result(const Work *work, Task *task) {
    const Container *container = work->staleness->container;
    Diagnostics *diagnostics = work->diagnostics;
    const Rebuild *rebuild = task->rebuild;
    const char *name = entry_name(task->arena, container, rebuild->source);
    ToolSubject subject = {
        .tool = arena_format(task->arena, "ptxas for %s", target_name(rebuild->cubin->target).text),
        .source = source_new(task->arena, arena_format(task->arena, "%s (rewritten)", name), task->ptx)};
    /* A recorded option that this ptxas lacks is no fault in the user's command. */
    if (task->assembly.outcome == ASSEMBLY_MISUSED)
        task->assembly.outcome = ASSEMBLY_UNSUPPORTED;
    diagnose_assembly(task->arena, &task->assembly, &subject, diagnostics);
    if (task->assembly.outcome != ASSEMBLY_ACCEPTED)
        return false;
    Cubin cubin;
    if (cubin_inspect(task->arena, task->assembly.cubin, &cubin)) {
        diagnose(diagnostics, DIAGNOSTIC_UNCHECKED, IN_FILE(name),
                 "%s wrote no cubin; name another with --ptxas", subject.tool);
        return false;
    }
    Text compatibility = rebuild->header_holds_compatibility ? cubin.compatibility : TEXT("");
    Text entry = entry_with_cubin(task->arena, rebuild->cubin, task->assembly.cubin, compatibility);
    rebuild->cubin->replacement = (Text){arena_copy(work->arena, entry.data, entry.length), entry.length};
    return true;
}

static void warn_of_release(const Work *work, const Task *task) {
    diagnose_as(work->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING,
                IN_FILE(work->staleness->container->name),
                "its cubins came from CUDA %u.%u and are rebuilt by ptxas %s, so they need a driver and an "
                "nvlink that suit that release%s; --ptxas names another",
                VERSION_ARG(task->rebuild->release), task->ptxas->release,
                task->rebuild->options_are_known ? "" : ", and get its default options");
}

bool cubins_rebuild(Arena *arena, const Staleness *staleness, const Rebuilds *rebuilds, Ptxas *ptxas,
                    unsigned threads, Diagnostics *diagnostics) {
    Work work = {.arena = arena, .staleness = staleness, .threads = threads, .diagnostics = diagnostics};
    Version release = cuda_release(text_of(ptxas->release));
    bool was_warned = false;
    for_each_item (rebuild, rebuilds) {
        Task task = {.rebuild = rebuild,
                     .ptxas = ptxas,
                     .arena = arena_child(arena),
                     .options = rebuild->options,
                     .is_in_doubt = !rebuild->options_are_known && rebuild->release == release};
        VECTOR_PUSH(arena, &work.tasks, task);
        if (was_warned || !rebuild->release || rebuild->release == release)
            continue;
        warn_of_release(&work, &task);
        was_warned = true;
    }
    if (!find_options(&work))
        return false;
    const Entry *entries = staleness->container->entries.items;
    for_each_item (task, &work.tasks)
        task->ptx = task->is_in_doubt ? (Text){0} : staleness->changed[task->rebuild->source - entries]->text;
    if (!run_round(&work))
        return false;
    bool succeeded = true;
    for_each_item (task, &work.tasks) {
        if (task->is_in_doubt)
            give_up(&work, task);
        else
            succeeded &= take_result(&work, task);
        arena_release(task->arena);
    }
    return succeeded;
}
