#include "tool/session/listing.h"

#include "tool/batch/transaction.h"
#include "tool/session/session.h"

/* A verdict is final only after the checks across modules, so nothing is printed sooner. */
static void print_jobs(Batch *batch, PrintJob *print, void *context) {
    Arena *scratch = arena_child(batch->arena);
    for_each_reported_job (job, batch) {
        Buffer out = {0};
        print(scratch, &out, job, context);
        Text text = buffer_text(scratch, &out);
        if (!write_whole_file("-", &text, 1, batch->diagnostics))
            return;
        arena_reset(scratch);
    }
}

Status listing_close(Invocation *invocation, Batch *batch, PrintJob *print, const ReportDetails *details) {
    batch_show_diagnostics(batch);
    if (!reports_use_stdout(invocation))
        print_jobs(batch, print, details->context);
    return session_close_batch(invocation, batch, details);
}
