/* The results of verify: as a table, JSON, test cases and Markdown. */
#ifndef TOOL_VERIFY_VERIFY_REPORT_H
#define TOOL_VERIFY_VERIFY_REPORT_H

#include "tool/session/report.h"
#include "tool/verify/verify.h"

/* The context is the Verification. */
void verified_print(Arena *arena, Buffer *out, const Job *job, void *context);
void verified_describe(const Job *job, json_t *entry, void *context);
ReportCases verified_cases(const Job *job);
Text verified_markdown(Arena *arena, const Batch *batch, void *context);

#endif
