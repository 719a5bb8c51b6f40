/* What the commands have in common before and after their own work. */
#ifndef TOOL_SESSION_SESSION_H
#define TOOL_SESSION_SESSION_H

#include "tool/repack/rewrite_files.h"
#include "tool/session/invocation.h"
#include "tool/session/terminal.h"

/* Reports wrong usage, and returns its status. */
Status usage_error(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* Reads the -c files into invocation->rewrite.contract. False after errors. */
bool session_load_contracts(Invocation *invocation);

/* Loads the contracts and lists the inputs and their modules. Set the batch's visitor and run it.
 * After a broken contract there are no units; after an unreadable input there are the others. */
Batch session_open_batch(Invocation *invocation);

/* Shows what was added to invocation->diagnostics since it was last shown. */
void session_show_diagnostics(Invocation *invocation);

/* Shows what is left of the diagnostics and, for a batch, the closing summary; writes the reports;
 * and frees the jobs. Returns the exit status. `details` may be NULL. */
struct ReportDetails;
Status session_close_batch(Invocation *invocation, Batch *batch, const struct ReportDetails *details);

/* The whole of rewrite, check or fmt. Only `formats` and `writes` need be set. */
Status session_rewrite_files(Invocation *invocation, RewriteRequest request);

#endif
