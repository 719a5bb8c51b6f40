/* The reports for machines: --json and --junit. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/invocation.h"

#include <jansson.h>

/* What a command adds to each module's entry. */
typedef struct ReportDetails {
    void (*describe)(const Job *job, json_t *entry, void *context);
    void *context;
} ReportDetails;

/* Writes those that were asked for. A failure goes to batch->diagnostics. batch->jobs is NULL if the
 * batch never ran. `details` may be NULL. */
void reports_write(const Invocation *invocation, Batch *batch, const ReportDetails *details);

#endif
