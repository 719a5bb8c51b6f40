#include "tool/wrap/modules.h"

#include "base/limits.h"
#include "check/abi/party.h"
#include "emit/diff.h"
#include "rewrite/markers.h"
#include "tool/batch/transaction.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/wrap/records.h"

#include <errno.h>
#include <sys/stat.h>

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

bool wrap_read_module(Wrap *wrap, const char *path, const char *name) {
    WrappedModule module = {
        .name = name,
        .path = path,
        .diagnostics = {.arena = wrap->arena, .policy = &wrap->invocation->rewrite.policy}};
    if (!succeeded(wrap, file_read(wrap->arena, path, MAX_MODULE_SIZE, &module.text), "read", path))
        return false;
    VECTOR_PUSH(wrap->arena, &wrap->modules, module);
    return true;
}

/* The other side of its calls is in other files, and is seen at the link. */
static bool goes_to_nvlink(const Wrap *wrap) {
    return wrap->fate.is_relocatable && wrap->fate.is_packed;
}

/* For the checks across modules, of which this command sees only some. */
static Diagnostics *partial_view(Wrap *wrap) {
    DiagnosticPolicy *policy = arena_copy(wrap->arena, &wrap->invocation->rewrite.policy, sizeof *policy);
    policy->enabled[DIAGNOSTIC_UNUSED_RULE] = CHOICE_NO;
    if (goes_to_nvlink(wrap) && policy->enabled[DIAGNOSTIC_ABI_EXTERNAL] == CHOICE_DEFAULT)
        policy->enabled[DIAGNOSTIC_ABI_EXTERNAL] = CHOICE_NO;
    return arena_copy(wrap->arena, &(Diagnostics){.arena = wrap->arena, .policy = policy},
                      sizeof(Diagnostics));
}

static Batch batch_of(Wrap *wrap, size_t first) {
    Invocation *invocation = wrap->invocation;
    Batch batch = {.arena = wrap->arena,
                   .options = invocation->rewrite,
                   .threads = invocation->jobs,
                   .diagnostics = partial_view(wrap)};
    batch.options.build_max_registers = wrap->fate.max_registers;
    batch.options.build_is_relocatable = wrap->fate.is_relocatable;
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
    RuleUse *rule_uses;
    const Party *exposed;
} Result;

/* A side of an indirect call that a rule changed. nvlink itself compares the sides of direct ones. */
static const Party *first_exposed(const Summary *summary) {
    for_each_item (party, &summary->parties)
        if (party->origin.by_rule && (party->is_prototype || party->address_taken))
            return party;
    return NULL;
}

static void keep_result(Job *job, void *context) {
    const Wrap *wrap = context;
    Result *result = ARENA_NEW(&job->kept, Result);
    result->text = pipeline_text(&job->kept, job->module);
    job->changed = !text_equals(result->text, job->text);
    if (goes_to_nvlink(wrap)) {
        result->text = markers_add(&job->kept, result->text, job->summary, &wrap->invocation->rewrite);
        result->exposed = first_exposed(job->summary);
    }
    if (wrap->invocation->diff) {
        TextEdits edits = emit_edits(job->arena, job->module);
        result->diff = emit_diff(&job->kept, job->module->source, &edits);
    }
    if (wrap->rule_uses.count)
        result->rule_uses = arena_copy(&job->kept, job->rewrite->rule_uses, wrap->rule_uses.count);
    job->result = result;
}

/* False if the module can go no further. */
static bool take_job(Wrap *wrap, WrappedModule *module, const Job *job) {
    module->version = job->version;
    module->target = job->target;
    module->counts = job->counts;
    module->changed = job->changed;
    module->link_fault = job->link_fault;
    diagnostics_append(&module->diagnostics, &job->diagnostics);
    const Result *result = job->result;
    if (!result)
        return false;
    module->rewritten = (Text){arena_string(wrap->arena, result->text), result->text.length};
    if (result->exposed)
        module->exposed_signature = arena_string(wrap->arena, text_of(result->exposed->signature));
    for (size_t rule = 0; rule < wrap->rule_uses.count; rule++)
        wrap->rule_uses.items[rule] |= result->rule_uses[rule];
    return job->diagnostics.status == STATUS_OK ||
           (wrap->fate.is_assembled && diagnostics_leave_to_ptxas(&job->diagnostics));
}

bool wrap_rewrite(Wrap *wrap, size_t first) {
    Diagnostics *diagnostics = &wrap->invocation->diagnostics;
    session_show_diagnostics(wrap->invocation);
    Batch batch = batch_of(wrap, first);
    batch.visit = keep_result;
    batch.context = wrap;
    batch_run(&batch);
    WrappedModule *modules = wrap->modules.items + first;
    bool goes_on = batch.diagnostics->status == STATUS_OK;
    for (size_t i = 0; i < batch.units.count; i++)
        goes_on &= take_job(wrap, &modules[i], &batch.jobs[i]);
    for (size_t i = 0; i < batch.units.count; i++) {
        const Result *result = batch.jobs[i].result;
        if (!goes_on || modules[i].diagnostics.status == STATUS_OK)
            terminal_observer.diagnostics(&terminal_observer, &modules[i].diagnostics);
        if (goes_on && result->diff.length)
            write_whole_file("-", &result->diff, 1, diagnostics);
    }
    diagnostics_append(diagnostics, batch.diagnostics);
    batch_release(&batch);
    return goes_on && diagnostics->status == STATUS_OK;
}

bool wrap_rewrite_file(Wrap *wrap, const char *path, const char *name, const char *destination) {
    if (!wrap_read_module(wrap, path, name) || !wrap_rewrite(wrap, wrap->modules.count - 1))
        return false;
    WrappedModule *module = &VECTOR_LAST(&wrap->modules);
    module->path = destination;
    return write_whole_file(destination, &module->rewritten, 1, &wrap->invocation->diagnostics);
}

const char *wrap_place_result(Wrap *wrap, WrappedModule *module) {
    bool is_stream = file_is_stream(module->path);
    if (!is_stream && text_equals(module->text, module->rewritten))
        return module->path;
    const char *folder = arena_format(wrap->arena, "%s/%td", wrap->folder, module - wrap->modules.items);
    module->path = path_join(wrap->arena, folder, is_stream ? "input.ptx" : basename(module->path));
    int error = mkdir(folder, S_IRWXU) ? errno : file_write(module->path, module->rewritten);
    return succeeded(wrap, error, "write", module->path) ? module->path : NULL;
}
