/* The reports for machines: --json, --junit, --sarif and --markdown. */
#ifndef TOOL_SESSION_REPORT_H
#define TOOL_SESSION_REPORT_H

#include "tool/session/invocation.h"
#include "tool/session/json.h"

enum { REPORT_SCHEMA = 1 };

/* A test case of its own, beside its module's. */
typedef struct {
    const char *name;
    Status status;
    const char *message; /* unless it passed; a line for each fault */
} ReportCase;

typedef VECTOR(ReportCase) ReportCases;

/* What a command adds. */
typedef struct ReportDetails {
    void (*describe)(const Job *job, json_t *entry, void *context); /* to each module's entry */
    void *context;
    ReportCases (*cases)(const Job *job);                              /* may be NULL */
    Text (*markdown)(Arena *arena, const Batch *batch, void *context); /* if it takes --markdown */
} ReportDetails;

/* A report that was asked for. */
typedef struct {
    const char *option, *path;
    Text (*make)(const Invocation *invocation, const Batch *batch, const ReportDetails *details);
} Report;

typedef VECTOR(Report) Reports;

Reports reports_wanted(const Invocation *invocation);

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

Text report_json(const Invocation *invocation, const Batch *batch, const ReportDetails *details);
Text report_junit(const Invocation *invocation, const Batch *batch, const ReportDetails *details);
Text report_sarif(const Invocation *invocation, const Batch *batch, const ReportDetails *details);

#endif
