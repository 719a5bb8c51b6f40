/* What came of a command: the last word of ptxas, the status and the reports. */
#ifndef TOOL_WRAP_OUTCOME_H
#define TOOL_WRAP_OUTCOME_H

#include "tool/wrap/wrap.h"

/* Settles each module by wrap->verdicts, and shows the diagnostics that were waiting for them. */
void outcome_hear_ptxas(Wrap *wrap);
/* A contract serves a whole build, so this is done only if a -W flag names unused-rule. */
void outcome_report_unused_rules(Wrap *wrap);
/* For a command that compiles and does not link. The build may well be right, so plain -Werror lets it pass.
 */
void outcome_ask_for_checked_link(Wrap *wrap);
Status outcome_status(const Wrap *wrap);
void outcome_write_reports(Wrap *wrap);

/* An error for the reports alone, about what a tool has said in its own words. No -W flag turns it off. */
void outcome_add_failure(Diagnostics *diagnostics, DiagnosticKind kind, Location location,
                         const char *message);
/* What a tool that failed said, or else how it ended. */
const char *outcome_describe_failure(Arena *arena, const char *tool, const ProcessResult *ended, Text said);

#endif
