#include "tool/verify/device_link.h"

#include "tool/system/file.h"
#include "tool/toolchain/device_runtime.h"
#include "tool/toolchain/locate.h"
#include "tool/toolchain/tool_diagnostics.h"
#include "tool/toolchain/words.h"

#include <stdlib.h>

static const char *cubin_path(Arena *arena, const DeviceLink *link, size_t job, size_t run) {
    return arena_format(arena, "%s/%zu.%zu.cubin", link->folder, job, run);
}

void device_link_keep(const DeviceLink *link, Job *job, size_t run, Text cubin) {
    int error = file_write(cubin_path(job->arena, link, job->index, run), cubin);
    if (error)
        diagnose_no_files(&job->diagnostics, IN_FILE(job->unit->name), "nvlink", error);
}

static const char *linked_path(Arena *arena, const DeviceLink *link, size_t run) {
    return arena_format(arena, "%s/linked-%zu.cubin", link->folder, run);
}

static Words arguments_for(const DeviceLink *link, const Batch *batch, const char *nvlink, size_t run,
                           Target architecture) {
    Arena *arena = batch->arena;
    Strings arguments = {0};
    VECTOR_PUSH(arena, &arguments, nvlink);
    VECTOR_PUSH(arena, &arguments, arena_format(arena, "-arch=%s", target_name(architecture).text));
    VECTOR_PUSH(arena, &arguments, arena_format(arena, "--output-file=%s", linked_path(arena, link, run)));
    for (size_t i = 0; i < batch->units.count; i++)
        VECTOR_PUSH(arena, &arguments, cubin_path(arena, link, i, run));
    VECTOR_PUSH(arena, &arguments, NULL);
    return arguments.items;
}

/* Puts the modules' names in place of their cubins'. */
static void name_modules(const DeviceLink *link, Batch *batch, ToolMessage *message) {
    const char *prefix = arena_format(batch->arena, "%s/", link->folder);
    const char *rest = message->text;
    Buffer named = {0};
    for (const char *path; (path = strstr(rest, prefix));) {
        char *end;
        size_t index = strtoul(path + strlen(prefix), &end, 10);
        const char *suffix = strstr(end, ".cubin");
        if (*end != '.' || !suffix || index >= batch->units.count)
            break;
        buffer_format(batch->arena, &named, "%.*s%s", (int)(path - rest), rest,
                      batch->units.items[index].name);
        batch->jobs[index].link_fault |= message->severity == SEVERITY_ERROR;
        rest = suffix + strlen(".cubin");
    }
    buffer_append(batch->arena, &named, text_of(rest));
    message->text = buffer_text(batch->arena, &named).data;
}

/* When nvlink names no module, none can be said to have passed. */
static void blame_all(Batch *batch, Status status) {
    for (size_t i = 0; i < batch->units.count; i++)
        if (batch->jobs[i].link_fault)
            return;
    for (size_t i = 0; i < batch->units.count; i++)
        batch->jobs[i].diagnostics.status = status_merge(batch->jobs[i].diagnostics.status, status);
}

/* The runtime is sought only when something is undefined, so that other links do not depend on it. */
static void link_and_report(const DeviceLink *link, Batch *batch, Words arguments, const char *tool,
                            size_t run) {
    Arena *arena = batch->arena;
    Assembly result = {0};
    assembly_run(arena, &result, arguments, NULL, link->time_limit);
    if (transcript_find(&result.transcript, "Undefined reference")) {
        const char *runtime = device_runtime_find(arena, arguments[0], link->time_limit);
        if (runtime) {
            arguments = words_insert(arena, arguments, words_count(arguments), &runtime, 1);
            assembly_run(arena, &result, arguments, NULL, link->time_limit);
        } else if (device_runtime_was_missed(&result.transcript)) {
            diagnose(batch->diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                     "%s needs the device runtime, and the toolkit of %s shows none; put the folder of its "
                     "libcudadevrt.a in $LIBRARY_PATH",
                     tool, arguments[0]);
            return;
        }
    }
    if (result.outcome == ASSEMBLY_ACCEPTED)
        assembly_read_cubin(arena, &result, linked_path(arena, link, run));
    for_each_item (message, &result.transcript.messages)
        name_modules(link, batch, message);
    diagnose_assembly(arena, &result, &(ToolSubject){.tool = tool}, batch->diagnostics);
}

void device_link(const DeviceLink *link, Batch *batch, size_t run, Target architecture) {
    Arena *arena = batch->arena;
    const char *tool = arena_format(arena, "nvlink for %s", target_name(architecture).text);
    const char *nvlink = locate_beside(arena, link->ptxas, "nvlink");
    if (nvlink)
        link_and_report(link, batch, arguments_for(link, batch, nvlink, run, architecture), tool, run);
    else
        diagnose(batch->diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                 "found no %s beside %s, on PATH or in $CUDA_HOME/bin; install it, or leave out --link", tool,
                 link->ptxas);
    blame_all(batch, batch->diagnostics->status);
}
