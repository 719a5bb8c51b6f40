#include "driver/cubins.h"

#include "binary/cubin.h"
#include "binary/entry.h"
#include "driver/tool_diagnostics.h"
#include "system/interrupt.h"
#include "system/parallel.h"

typedef struct {
    const Rebuild *rebuild;
    Ptxas *ptxas;
    Text ptx;
    Arena *arena; /* its own, so that threads share none */
    Assembly assembly;
    bool has_run;
} Task;

static void assemble(void *context) {
    Task *task = context;
    const Rebuild *rebuild = task->rebuild;
    task->assembly = ptxas_assemble(task->arena, task->ptxas,
                                    &(AssemblyRequest){.text = task->ptx,
                                                       .architecture = rebuild->cubin->target,
                                                       .relocatable = rebuild->is_relocatable,
                                                       .wants_cubin = true,
                                                       .arguments = rebuild->options.arguments.items,
                                                       .argument_count = rebuild->options.arguments.count});
}

static void run_task(void *context, size_t index) {
    Task *task = (Task *)context + index;
    task->has_run = arena_try(task->arena, assemble, task);
}

/* "release 13.0" in "Cuda compilation tools, release 13.0, V13.0.88", or empty. */
static Text release_in(Text version) {
    const char *start = version.length ? memmem(version.data, version.length, "release ", 8) : NULL;
    if (!start)
        return TEXT("");
    Text rest = text_after(version, (size_t)(start - version.data));
    const char *end = memchr(rest.data, ',', rest.length);
    return end ? (Text){rest.data, (size_t)(end - rest.data)} : rest;
}

static bool is_same_release(const Rebuild *old, const Cubin *rebuilt) {
    return old->abi_version == rebuilt->abi_version &&
           text_equals(release_in(text_of(old->tool_version)), release_in(rebuilt->tool_version));
}

static bool take_result(Arena *arena, const Container *container, Task *task, bool *was_warned,
                        Diagnostics *diagnostics) {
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
    if (!*was_warned && !is_same_release(rebuild, &cubin)) {
        diagnose_as(
            diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, IN_FILE(container->name),
            "its cubins came from another release than ptxas %s, and the new ones need a driver and an "
            "nvlink that suit this one; --ptxas names another",
            task->ptxas->release);
        *was_warned = true;
    }
    Text compatibility = rebuild->header_holds_compatibility ? cubin.compatibility : TEXT("");
    Text entry = entry_with_cubin(task->arena, rebuild->cubin, task->assembly.cubin, compatibility);
    rebuild->cubin->replacement = (Text){arena_copy(arena, entry.data, entry.length), entry.length};
    return true;
}

bool cubins_rebuild(Arena *arena, const Staleness *staleness, const Rebuilds *rebuilds, Ptxas *ptxas,
                    unsigned threads, Diagnostics *diagnostics) {
    const Container *container = staleness->container;
    Task *tasks = ARENA_ARRAY(arena, Task, rebuilds->count);
    for (size_t i = 0; i < rebuilds->count; i++) {
        const Rebuild *rebuild = &rebuilds->items[i];
        tasks[i] = (Task){.rebuild = rebuild,
                          .ptxas = ptxas,
                          .ptx = staleness->changed[rebuild->source - container->entries.items]->text,
                          .arena = arena_child(arena)};
    }
    parallel_for(rebuilds->count, threads, run_task, NULL, tasks);
    if (interrupt_pending())
        return false;
    bool succeeded = true, was_warned = false;
    for (Task *task = tasks; task < tasks + rebuilds->count; task++) {
        if (!task->has_run)
            arena_fail(arena);
        succeeded &= take_result(arena, container, task, &was_warned, diagnostics);
        arena_release(task->arena);
    }
    return succeeded;
}
