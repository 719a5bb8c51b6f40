/* The results of verify: as a table, as JSON, and read back from JSON as a baseline. */
#ifndef CLI_VERIFY_REPORT_H
#define CLI_VERIFY_REPORT_H

#include "cli/report.h"
#include "driver/verify.h"

/* The context of both is the Verification. */
void verified_print(Arena *arena, Buffer *out, const Job *job, void *context);
void verified_describe(const Job *job, json_t *entry, void *context);
/* NULL after a diagnostic. */
Baseline *baseline_read(Arena *arena, const char *path, Diagnostics *diagnostics);

#endif
