#include "tool/session/report.h"

#include "tool/batch/transaction.h"
#include "tool/session/file_guess.h"
#include "tool/system/file.h"

static Text report_markdown(const Invocation *invocation, const Batch *batch, const ReportDetails *details) {
    return details->markdown(invocation->arena, batch, details->context);
}

Reports reports_wanted(const Invocation *invocation) {
    const Report all[] = {{"--json", invocation->json, report_json},
                          {"--junit", invocation->junit, report_junit},
                          {"--sarif", invocation->sarif, report_sarif},
                          {"--markdown", invocation->markdown, report_markdown}};
    Reports wanted = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].path)
            VECTOR_PUSH(invocation->arena, &wanted, all[i]);
    return wanted;
}

bool reports_use_stdout(const Invocation *invocation) {
    Reports reports = reports_wanted(invocation);
    for_each_item (wanted, &reports)
        if (path_is_standard_output(wanted->path))
            return true;
    return false;
}

const char *verdict_name(Status status) {
    return status == STATUS_OK ? "passed" : status == STATUS_ERRORS ? "failed" : "unchecked";
}

static bool was_read(const Invocation *invocation, const Batch *batch, const char *path) {
    for_each_item (input, &batch->inputs.files)
        if (paths_are_same_file(input->path, path))
            return true;
    for_each_item (contract, &invocation->contracts)
        if (paths_are_same_file(*contract, path))
            return true;
    return false;
}

static void write_report(const Invocation *invocation, Batch *batch, const char *path, Text report) {
    if (!path_is_standard_output(path) && (holds_code(path) || was_read(invocation, batch, path)))
        diagnose(batch->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(path),
                 "a report would replace this file, which holds code or a contract; give the report a name "
                 "of its own, or - for standard output");
    else
        write_whole_file(path, &report, 1, batch->diagnostics);
}

void reports_write(const Invocation *invocation, Batch *batch, const ReportDetails *details) {
    Reports reports = reports_wanted(invocation);
    for_each_item (wanted, &reports)
        write_report(invocation, batch, wanted->path, wanted->make(invocation, batch, details));
}
