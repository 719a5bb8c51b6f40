#include "tool/session/report.h"

#include "tool/batch/transaction.h"
#include "tool/session/file_guess.h"
#include "tool/system/file.h"

bool reports_use_stdout(const Invocation *invocation) {
    return path_is_standard_output(invocation->json) || path_is_standard_output(invocation->junit);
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
    Arena *arena = invocation->arena;
    if (invocation->json)
        write_report(invocation, batch, invocation->json, report_json(arena, batch, details));
    if (invocation->junit)
        write_report(invocation, batch, invocation->junit,
                     report_junit(arena, batch, invocation->command->name));
}
