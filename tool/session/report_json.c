/* The report of --json. docs/ci.md lists its fields. */
#include "tool/session/binary_listing.h"
#include "tool/session/report.h"

static json_t *remark_at(Location location, const char *message) {
    return json_pack("{so so so so}", "file", json_text(location.file), "line", json_count(location.line),
                     "column", json_count(location.column), "message", json_text(message));
}

static json_t *describe_diagnostic(const Diagnostic *diagnostic) {
    json_t *entry = json_pack("{ss ss}", "name", diagnostic_name(diagnostic->kind), "severity",
                              severity_name(diagnostic->severity));
    json_object_update(entry, remark_at(diagnostic->location, diagnostic->message));
    json_t *notes = json_array();
    for (const Note *next = diagnostic->notes; next; next = next->next)
        json_array_append_new(notes, remark_at(next->location, next->message));
    json_object_set_new(entry, "notes", notes);
    return entry;
}

/* Returns how many more there were. */
static size_t add_diagnostics(json_t *list, const Diagnostics *diagnostics) {
    for_each_item (diagnostic, &diagnostics->listed)
        json_array_append_new(list, describe_diagnostic(*diagnostic));
    return diagnostics->unlisted;
}

static json_t *describe_module(const Job *job) {
    return json_pack("{so ss so so sI sI sI sI sI}",                                     //
                     "name", json_text(job->unit->name),                                 //
                     "status", verdict_name(job_status(job)),                            //
                     "version", json_version(job->version),                              //
                     "target", json_target(job->target),                                 //
                     "errors", (json_int_t)job->diagnostics.errors,                      //
                     "warnings", (json_int_t)job->diagnostics.warnings,                  //
                     "directives_inserted", (json_int_t)job->counts.directives_inserted, //
                     "reads_folded", (json_int_t)job->counts.reads_folded,               //
                     "versions_added", (json_int_t)job->counts.versions_added);
}

Text report_json(const Invocation *invocation, const Batch *batch, const ReportDetails *details) {
    json_use_arena(invocation->arena);
    json_t *diagnostics = json_array();
    json_t *modules = json_array();
    size_t unlisted = 0;
    for_each_reported_job (job, batch) {
        json_t *entry = describe_module(job);
        if (details)
            details->describe(job, entry, details->context);
        json_array_append_new(modules, entry);
        unlisted += add_diagnostics(diagnostics, &job->diagnostics);
    }
    unlisted += add_diagnostics(diagnostics, batch->diagnostics);
    json_t *report =
        json_pack("{si so so}", "schema", REPORT_SCHEMA, "diagnostics", diagnostics, "modules", modules);
    if (batch->lists_binaries)
        json_object_set_new(report, "binaries", binaries_describe(batch->arena, batch));
    if (unlisted)
        json_object_set_new(report, "unlisted", json_count(unlisted));
    return json_print(report);
}
