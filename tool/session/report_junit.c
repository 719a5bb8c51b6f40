/* The report of --junit: a test case for each module, and one for what belongs to none. */
#include "api/render.h"
#include "base/utf8.h"
#include "tool/session/report.h"

typedef struct {
    Arena *arena, *scratch;
    const char *command;
    const Diagnostics *shared;
    Buffer cases;
    size_t tests, failures, errors;
} Suite;

/* XML 1.0 has no way at all to write most control characters, U+FFFE or U+FFFF. */
static Text escaped(Text character, bool in_attribute) {
    static const char *const entities[] = {
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",  ['"'] = "&quot;",
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;"};
    unsigned char first = (unsigned char)character.data[0];
    if (!in_attribute && (first == '\n' || first == '\t'))
        return character;
    if (first < COUNT_OF(entities) && entities[first])
        return text_of(entities[first]);
    bool is_allowed = character.length && first >= ' ' && !text_is(character, "\xEF\xBF\xBE") &&
                      !text_is(character, "\xEF\xBF\xBF");
    return is_allowed ? character : TEXT(UTF8_REPLACEMENT);
}

static const char *xml(Arena *arena, Text text, bool in_attribute) {
    Buffer out = {0};
    while (text.length) {
        size_t length = utf8_length(text);
        buffer_append(arena, &out, escaped((Text){text.data, length}, in_attribute));
        text = text_after(text, length ? length : 1);
    }
    return buffer_text(arena, &out).data;
}

static bool is_in(Location location, const char *file) {
    return location.file && !strcmp(location.file, file);
}

/* nvlink names a module only in its message. */
static bool involves(Arena *scratch, const Diagnostic *diagnostic, const char *file) {
    for (const Note *next = diagnostic->notes; next; next = next->next)
        if (is_in(next->location, file))
            return true;
    return is_in(diagnostic->location, file) ||
           strstr(diagnostic->message, arena_format(scratch, "'%s'", file));
}

/* The first error that involves the file, or else the first of all. */
static const Diagnostic *error_about(Arena *scratch, const Diagnostics *diagnostics, const char *file) {
    const Diagnostic *first = NULL;
    for_each_item (diagnostic, &diagnostics->listed) {
        if ((*diagnostic)->severity != SEVERITY_ERROR)
            continue;
        if (involves(scratch, *diagnostic, file))
            return *diagnostic;
        first = first ? first : *diagnostic;
    }
    return first;
}

/* What could not be checked is an <error>: CI shows <skipped> as green. */
static void add_fault(Suite *suite, Status status, const Diagnostic *cause, const char *text) {
    const char *element = status == STATUS_ERRORS ? "failure" : "error";
    ++*(status == STATUS_ERRORS ? &suite->failures : &suite->errors);
    buffer_format(suite->arena, &suite->cases, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n", element,
                  cause ? diagnostic_name(cause->kind) : verdict_name(status),
                  xml(suite->scratch, text_of(cause ? cause->message : verdict_name(status)), true), text,
                  element);
}

static void open_case(Suite *suite, const char *name) {
    suite->tests++;
    buffer_format(suite->arena, &suite->cases, "    <testcase classname=\"ptxrw.%s\" name=\"%s\">\n",
                  suite->command, xml(suite->scratch, text_of(name), true));
}

static void close_case(Suite *suite) {
    buffer_append(suite->arena, &suite->cases, TEXT("    </testcase>\n"));
    arena_reset(suite->scratch);
}

static void add_case(Suite *suite, const char *name, Status status, const Diagnostics *diagnostics) {
    Buffer rendered = {0};
    render_diagnostics(suite->scratch, &rendered, diagnostics, 0, false);
    const Diagnostic *cause = error_about(suite->scratch, diagnostics, name);
    if (status != STATUS_OK && !cause) {
        cause = error_about(suite->scratch, suite->shared, name);
        if (cause)
            render_diagnostic(suite->scratch, &rendered, cause, false);
    }
    const char *text = xml(suite->scratch, buffer_text(suite->scratch, &rendered), false);
    open_case(suite, name);
    if (status != STATUS_OK)
        add_fault(suite, status, cause, text);
    else if (*text)
        buffer_format(suite->arena, &suite->cases, "      <system-err>%s</system-err>\n", text);
    close_case(suite);
}

static void add_own_case(Suite *suite, const ReportCase *own) {
    Diagnostic cause = {.kind = own->status == STATUS_ERRORS ? DIAGNOSTIC_BUDGET : DIAGNOSTIC_UNCHECKED};
    open_case(suite, own->name);
    if (own->status != STATUS_OK) {
        cause.message = arena_string(suite->scratch, (Text){own->message, strcspn(own->message, "\n")});
        add_fault(suite, own->status, &cause, xml(suite->scratch, text_of(own->message), false));
    }
    close_case(suite);
}

Text report_junit(const Invocation *invocation, const Batch *batch, const ReportDetails *details) {
    Arena *arena = invocation->arena;
    const char *command = invocation->command->name;
    Suite suite = {
        .arena = arena, .scratch = arena_child(arena), .command = command, .shared = batch->diagnostics};
    for_each_reported_job (job, batch) {
        add_case(&suite, job->unit->name, job_status(job), &job->diagnostics);
        ReportCases cases = details && details->cases ? details->cases(job) : (ReportCases){0};
        for_each_item (own, &cases)
            add_own_case(&suite, own);
    }
    /* Jenkins fails a report with no case, which an empty shard would write. */
    if (suite.shared->listed.count || !suite.tests)
        add_case(&suite, "(all inputs)", suite.shared->status, suite.shared);
    const char *totals =
        arena_format(arena, "name=\"ptxrw %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", command,
                     suite.tests, suite.failures, suite.errors);
    return text_of(arena_format(arena,
                                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                "<testsuites %s>\n  <testsuite %s>\n%s  </testsuite>\n</testsuites>\n",
                                totals, totals, buffer_text(arena, &suite.cases).data));
}
