/* The results of verify: as a table and as JSON. */
#ifndef TOOL_VERIFY_VERIFY_REPORT_H
#define TOOL_VERIFY_VERIFY_REPORT_H

#include "tool/session/report.h"
#include "tool/verify/verify.h"

extern const char *const figure_keys[FIGURE_COUNT];

/* The context of both is the Verification. */
void verified_print(Arena *arena, Buffer *out, const Job *job, void *context);
void verified_describe(const Job *job, json_t *entry, void *context);

#endif
