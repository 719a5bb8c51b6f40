/* The reports for machines: --json and --junit. */
#ifndef TOOL_SESSION_REPORT_H
#define TOOL_SESSION_REPORT_H

#include "tool/session/invocation.h"
#include "tool/session/json.h"

enum { REPORT_SCHEMA = 1 };

/* What a command adds to each module's entry. */
typedef struct ReportDetails {
    void (*describe)(const Job *job, json_t *entry, void *context);
    void *context;
} ReportDetails;

/* Writes those that were asked for. A failure goes to batch->diagnostics. batch->jobs is NULL if the
 * batch never ran. `details` may be NULL. */
void reports_write(const Invocation *invocation, Batch *batch, const ReportDetails *details);

/* Whether a report takes standard output. */
bool reports_use_stdout(const Invocation *invocation);
/* "passed", "failed" or "unchecked". */
const char *verdict_name(Status status);

/* `job` points at each one that ran and counts. */
#define for_each_reported_job(job, batch)                                                                    \
    for (Job *job = (batch)->jobs; job && job < (batch)->jobs + (batch)->units.count; job++)                 \
        if (batch_selects(batch, job->index))

Text report_json(Arena *arena, const Batch *batch, const ReportDetails *details);
Text report_junit(Arena *arena, const Batch *batch, const char *command);

#endif
