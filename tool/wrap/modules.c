/* The PTX that passes by during a build. A stand-in leaves a record of each module in the private
 * folder: its name, a NUL and its text. From those, wrap knows that none was missed, and writes reports. */
#include "base/limits.h"
#include "emit/diff.h"
#include "tool/batch/transaction.h"
#include "tool/session/report.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/wrap/wrap.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_PREFIX "module-"

const char *wrap_module_name(Arena *arena, const char *source, const char *architecture) {
    Target target;
    if (!architecture || !target_parse(text_of(architecture), &target))
        return source;
    return arena_format(arena, "%s:%s", source, target_name(target).text);
}

static bool succeeded(Wrap *wrap, int error, const char *verb, const char *path) {
    if (error)
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path), "cannot %s: %s", verb,
                 file_error_text(error));
    return !error;
}

static bool leave_record(Wrap *wrap, const WrappedModule *module) {
    char *path = arena_format(wrap->arena, "%s/" RECORD_PREFIX "XXXXXX", wrap->folder);
    Text pieces[] = {{module->name, strlen(module->name) + 1}, module->text};
    int descriptor = mkstemp(path);
    int error = descriptor < 0 ? errno : file_write_pieces(descriptor, pieces, COUNT_OF(pieces));
    if (descriptor >= 0)
        close(descriptor);
    return succeeded(wrap, error, "write", path);
}

bool wrap_read_module(Wrap *wrap, const char *path, const char *name) {
    WrappedModule module = {.name = name};
    if (!succeeded(wrap, file_read(wrap->arena, path, MAX_MODULE_SIZE, &module.text), "read", path))
        return false;
    VECTOR_PUSH(wrap->arena, &wrap->modules, module);
    return !wrap->is_inner || leave_record(wrap, &module);
}

static int by_name(const void *a, const void *b) {
    return strverscmp(((const WrappedModule *)a)->name, ((const WrappedModule *)b)->name);
}

typedef struct {
    Wrap *wrap;
    DIR *folder;
} Collection;

static void read_records(void *context) {
    const Collection *collection = context;
    Wrap *wrap = collection->wrap;
    for (const struct dirent *entry; (entry = readdir(collection->folder));) {
        const char *path = path_join(wrap->arena, wrap->folder, entry->d_name);
        Text record;
        if (!text_starts_with(text_of(entry->d_name), TEXT(RECORD_PREFIX)) ||
            file_read(wrap->arena, path, SIZE_MAX / 2, &record) || strlen(record.data) == record.length)
            continue;
        WrappedModule module = {.name = record.data, .text = text_after(record, strlen(record.data) + 1)};
        VECTOR_PUSH(wrap->arena, &wrap->modules, module);
    }
}

size_t wrap_collect_modules(Wrap *wrap) {
    size_t before = wrap->modules.count;
    Collection collection = {wrap, opendir(wrap->folder)};
    if (!collection.folder)
        return 0;
    bool fitted = arena_try(wrap->arena, read_records, &collection);
    closedir(collection.folder);
    if (!fitted)
        arena_fail(wrap->arena);
    if (wrap->modules.count)
        qsort(wrap->modules.items, wrap->modules.count, sizeof(WrappedModule), by_name);
    return wrap->modules.count - before;
}

static Batch batch_of(Wrap *wrap, size_t first) {
    Invocation *invocation = wrap->invocation;
    Batch batch = {.arena = wrap->arena,
                   .options = invocation->rewrite,
                   .threads = invocation->jobs,
                   .diagnostics = &invocation->diagnostics};
    for (size_t i = first; i < wrap->modules.count; i++) {
        const WrappedModule *module = &wrap->modules.items[i];
        Input input = {.path = module->name,
                       .name = module->name,
                       .relative = module->name,
                       .size = module->text.length,
                       .contents = module->text};
        VECTOR_PUSH(wrap->arena, &batch.inputs.files, input);
    }
    for_each_item (input, &batch.inputs.files)
        VECTOR_PUSH(wrap->arena, &batch.units,
                    ((Unit){.name = input->name, .input = input, .size = input->size}));
    return batch;
}

typedef struct {
    Text text, diff;
} Outcome;

static void keep_outcome(Job *job, void *context) {
    const Invocation *invocation = context;
    Outcome *outcome = job->result = ARENA_NEW(&job->kept, Outcome);
    outcome->text = pipeline_text(&job->kept, job->module);
    job->changed = !text_equals(outcome->text, job->text);
    if (invocation->diff) {
        TextEdits edits = emit_edits(job->arena, job->module);
        outcome->diff = emit_diff(&job->kept, job->module->source, &edits);
    }
}

bool wrap_rewrite(Wrap *wrap, size_t first) {
    Invocation *invocation = wrap->invocation;
    Batch batch = batch_of(wrap, first);
    batch.observer = &terminal_observer;
    batch.visit = keep_outcome;
    batch.context = invocation;
    batch_run(&batch);
    batch_show_diagnostics(&batch);
    Status status = batch_status(&batch);
    for (size_t i = 0; status == STATUS_OK && i < batch.units.count; i++) {
        const Outcome *outcome = batch.jobs[i].result;
        if (!outcome) { /* interrupted */
            status = STATUS_ERRORS;
            break;
        }
        wrap->modules.items[first + i].rewritten =
            (Text){arena_string(wrap->arena, outcome->text), outcome->text.length};
        if (outcome->diff.length)
            write_whole_file("-", &outcome->diff, 1, &invocation->diagnostics);
    }
    batch_release(&batch);
    invocation->diagnostics.status = status_merge(invocation->diagnostics.status, status);
    return invocation->diagnostics.status == STATUS_OK;
}

bool wrap_rewrite_file(Wrap *wrap, const char *path, const char *name, const char *destination) {
    return wrap_read_module(wrap, path, name) && wrap_rewrite(wrap, wrap->modules.count - 1) &&
           write_whole_file(destination, &VECTOR_LAST(&wrap->modules).rewritten, 1,
                            &wrap->invocation->diagnostics);
}

const char *wrap_path_of_result(Wrap *wrap, const WrappedModule *module, const char *path) {
    bool is_stream = file_is_stream(path);
    if (!is_stream && text_equals(module->text, module->rewritten))
        return path;
    const char *folder = arena_format(wrap->arena, "%s/%td", wrap->folder, module - wrap->modules.items);
    const char *copy = path_join(wrap->arena, folder, is_stream ? "input.ptx" : basename(path));
    int error = mkdir(folder, S_IRWXU) ? errno : file_write(copy, module->rewritten);
    return succeeded(wrap, error, "write", copy) ? copy : NULL;
}

/* The modules go through once more, in silence. */
void wrap_write_reports(Wrap *wrap) {
    Invocation *invocation = wrap->invocation;
    Batch batch = batch_of(wrap, 0);
    batch.unlinked = !wrap->modules_are_linked;
    batch.visit = keep_outcome;
    batch.context = invocation;
    batch_run(&batch);
    invocation->diagnostics.shown = invocation->diagnostics.listed.count;
    reports_write(invocation, &batch, NULL);
    batch_release(&batch);
}
