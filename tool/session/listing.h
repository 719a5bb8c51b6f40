/* How a command ends that has something to say of each module, to people and to machines. */
#ifndef TOOL_SESSION_LISTING_H
#define TOOL_SESSION_LISTING_H

#include "tool/session/report.h"

typedef void PrintJob(Arena *arena, Buffer *out, const Job *job, void *context);

/* Prints each job on standard output, unless a report goes there, and closes the batch. `print` gets the
 * context of `details`. */
Status listing_close(Invocation *invocation, Batch *batch, PrintJob *print, const ReportDetails *details);

#endif
