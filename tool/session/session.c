#include "tool/session/session.h"

#include "base/limits.h"
#include "contract/contract.h"
#include "tool/session/report.h"
#include "tool/session/summary.h"
#include "tool/system/file.h"

Status usage_error(Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(invocation->arena, format, arguments);
    va_end(arguments);
    diagnose(&invocation->diagnostics, DIAGNOSTIC_USAGE, NOWHERE, "%s", message);
    return STATUS_USAGE;
}

static bool load_contract(Invocation *invocation, Contract *contract, const char *path) {
    const char *name = file_shown_name(path);
    Text text;
    int error = file_read(invocation->arena, path, MAX_MODULE_SIZE, &text);
    if (error) {
        diagnose(&invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(name), "cannot read this contract: %s",
                 file_error_text(error));
        return false;
    }
    Source *source = source_new(invocation->arena, name, text);
    VECTOR_PUSH(invocation->arena, &invocation->contract_sources, source);
    return contract_read(contract, source, &invocation->diagnostics);
}

bool session_load_contracts(Invocation *invocation) {
    if (!invocation->contracts.count)
        return true;
    Contract *contract = contract_new(invocation->arena);
    bool loaded = true;
    for_each_item (path, &invocation->contracts)
        loaded &= load_contract(invocation, contract, *path);
    invocation->rewrite.contract = contract;
    return loaded;
}

/* Nothing can be done under a broken contract, but the inputs' own faults can be told in the same run. */
static void only_parse(Batch *batch) {
    Arena *arena = arena_child(batch->arena);
    for_each_item (unit, &batch->units) {
        Text text;
        if (unit_load(arena, unit, &text, batch->diagnostics))
            pipeline_parse(arena, unit->name, text, batch->diagnostics);
        arena_release(arena);
    }
    batch->inputs.files.count = batch->units.count = 0;
}

static DirectoryScope scope_of(const Invocation *invocation) {
    if (invocation->finds_binaries)
        return invocation->command->bit == COMMAND_EXTRACT ? FIND_BINARIES : FIND_PTX_AND_BINARIES;
    return invocation->command->bit == COMMAND_FMT ? FIND_PTX_ALONE : FIND_PTX;
}

Batch session_open_batch(Invocation *invocation) {
    bool has_contract = session_load_contracts(invocation);
    Batch batch = {.arena = invocation->arena,
                   .options = invocation->rewrite,
                   .threads = invocation->jobs,
                   .observer = &terminal_observer,
                   .diagnostics = &invocation->diagnostics};
    batch_show_diagnostics(&batch);
    const char *directory = invocation->command->bit == COMMAND_TUNE ? NULL : invocation->output;
    batch.inputs = inputs_collect(batch.arena, &invocation->operands, directory, scope_of(invocation),
                                  batch.diagnostics);
    batch.inputs.counts_cubins =
        invocation->binaries.keep.count || invocation->command->bit == COMMAND_VERIFY;
    batch.units = units_list(batch.arena, &batch.inputs, batch.diagnostics);
    if (!has_contract)
        only_parse(&batch);
    return batch;
}

void session_show_diagnostics(Invocation *invocation) {
    terminal_observer.diagnostics(&terminal_observer, &invocation->diagnostics);
}

static bool has_summary(const Invocation *invocation, const Batch *batch) {
    return invocation->command->sums_up && batch->jobs &&
           (batch->cubins.is_asked_for || batch->units.count > (batch->inputs.is_batch ? 0 : 1));
}

Status session_close_batch(Invocation *invocation, Batch *batch, const struct ReportDetails *details) {
    batch_show_diagnostics(batch);
    reports_write(invocation, batch, details);
    batch_show_diagnostics(batch);
    if (has_summary(invocation, batch))
        summary_show(batch);
    Status status = batch_status(batch);
    batch_release(batch);
    return status;
}

Status session_rewrite_files(Invocation *invocation, RewriteRequest request) {
    request.writes &= !invocation->diff;
    request.diff = invocation->diff;
    request.in_place = invocation->in_place;
    request.keep_going = invocation->keep_going;
    request.binaries = invocation->binaries;
    request.output = invocation->output;
    request.binaries.ptxas = invocation->ptxas;
    Batch batch = session_open_batch(invocation);
    if (batch.inputs.files.count)
        rewrite_files(&batch, &request);
    return session_close_batch(invocation, &batch, NULL);
}
