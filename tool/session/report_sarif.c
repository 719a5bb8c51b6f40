/* The report of --sarif: the diagnostics as SARIF 2.1.0, for code scanning and editors. */
#include "api/source_lines.h"
#include "tool/session/report.h"

#include <limits.h>
#include <ptxrw.h>
#include <unistd.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

typedef struct {
    Arena *arena;
    const char *folder; /* the working one, with a slash at its end; or NULL */
    json_t *rules, *results, *notifications;
    bool has_rule[DIAGNOSTIC_KIND_COUNT];
    size_t unlisted;
} Log;

/* Code scanning wants paths from the root of the checkout, where nvcc's are absolute. */
static json_t *uri_of(const Log *log, const char *file) {
    Text path = text_of(file);
    if (log->folder)
        text_take(&path, text_of(log->folder));
    while (text_take(&path, TEXT("./")))
        continue;
    Buffer uri = {0};
    buffer_append(log->arena, &uri, text_of(*path.data == '/' ? "file://" : ""));
    for (const char *at = path.data; *at; at++)
        buffer_format(log->arena, &uri, isalnum((unsigned char)*at) || strchr("/-._~", *at) ? "%c" : "%%%02X",
                      (unsigned char)*at);
    return json_string(buffer_text(log->arena, &uri).data);
}

/* In SARIF a bracket can start a link, and a brace a placeholder. */
static json_t *message_of(const Log *log, const char *message) {
    Buffer text = {0};
    for (const char *at = message; *at; at++) {
        if (*at == '{' || *at == '}' || (*at == ']' && at[1] == '('))
            VECTOR_PUSH(log->arena, &text, *at == ']' ? '\\' : *at);
        VECTOR_PUSH(log->arena, &text, *at);
    }
    return json_pack("{so}", "text", json_text(buffer_text(log->arena, &text).data));
}

static json_t *location_of(const Log *log, Location location) {
    if (!location.file)
        return json_object();
    json_t *physical = json_pack("{s{so}}", "artifactLocation", "uri", uri_of(log, location.file));
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)location.line);
    if (location.column)
        json_object_set_new(region, "startColumn", json_count(location.column));
    if (location.line)
        json_object_set_new(physical, "region", region);
    return json_pack("{so}", "physicalLocation", physical);
}

/* Each has a number, since the schema wants no two alike. */
static void add_related(const Log *log, json_t *related, Location location, const char *message) {
    json_t *entry = location_of(log, location);
    json_object_set_new(entry, "id", json_integer((json_int_t)json_array_size(related)));
    json_object_set_new(entry, "message", message_of(log, message));
    json_array_append_new(related, entry);
}

static void add_places(const Log *log, json_t *result, const Diagnostic *diagnostic) {
    const Note *source = source_line_of(diagnostic);
    json_t *related = json_array();
    json_object_set_new(result, "locations",
                        json_pack("[o]", location_of(log, source ? source->location : diagnostic->location)));
    if (source)
        add_related(log, related, diagnostic->location, "in the PTX");
    for (const Note *next = diagnostic->notes; next; next = next->next)
        if (next != source)
            add_related(log, related, next->location, next->message);
    if (json_array_size(related))
        json_object_set_new(result, "relatedLocations", related);
}

/* GitHub refuses a whole file for a result with no place, so such a one is a notification. */
static void add_diagnostic(Log *log, const Diagnostic *diagnostic) {
    const char *name = diagnostic_name(diagnostic->kind);
    json_t *entry =
        json_pack("{ss so}", "level",
                  diagnostic->severity == SEVERITY_REMARK ? "note" : severity_name(diagnostic->severity),
                  "message", message_of(log, diagnostic->message));
    if (!diagnostic->location.file) {
        json_object_set_new(entry, "descriptor", json_pack("{ss}", "id", name));
        json_array_append_new(log->notifications, entry);
        return;
    }
    if (!log->has_rule[diagnostic->kind])
        json_array_append_new(log->rules, json_pack("{ss}", "id", name));
    log->has_rule[diagnostic->kind] = true;
    json_object_set_new(entry, "ruleId", json_string(name));
    add_places(log, entry, diagnostic);
    json_array_append_new(log->results, entry);
}

static void add_diagnostics(Log *log, const Diagnostics *diagnostics) {
    for_each_item (diagnostic, &diagnostics->listed)
        add_diagnostic(log, *diagnostic);
    log->unlisted += diagnostics->unlisted;
}

static json_t *run_of(const Log *log, Status status) {
    if (log->unlisted)
        json_array_append_new(log->notifications,
                              json_pack("{ss s{so}}", "level", "warning", "message", "text",
                                        json_sprintf("%zu more diagnostics are not listed", log->unlisted)));
    return json_pack("{s{s{ss ss so}} s[{sb si so}] so}",                                                  //
                     "tool", "driver", "name", "ptxrw", "version", ptxrw_version(), "rules", log->rules,   //
                     "invocations", "executionSuccessful", status == STATUS_OK || status == STATUS_ERRORS, //
                     "exitCode", (int)status, "toolExecutionNotifications", log->notifications,            //
                     "results", log->results);
}

Text report_sarif(const Invocation *invocation, const Batch *batch, const ReportDetails *details) {
    (void)details;
    json_use_arena(invocation->arena);
    char folder[PATH_MAX];
    Log log = {.arena = invocation->arena,
               .folder =
                   getcwd(folder, sizeof folder) ? arena_format(invocation->arena, "%s/", folder) : NULL,
               .rules = json_array(),
               .results = json_array(),
               .notifications = json_array()};
    for_each_reported_job (job, batch)
        add_diagnostics(&log, &job->diagnostics);
    add_diagnostics(&log, batch->diagnostics);
    return json_print(json_pack("{ss ss s[o]}", "$schema", schema, "version", "2.1.0", "runs",
                                run_of(&log, batch_status(batch))));
}
