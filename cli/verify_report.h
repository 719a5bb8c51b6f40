/* The results of verify: as a table and as JSON. */
#ifndef CLI_VERIFY_REPORT_H
#define CLI_VERIFY_REPORT_H

#include "cli/report.h"
#include "driver/verify.h"

extern const char *const figure_keys[FIGURE_COUNT];

/* The context of both is the Verification. */
void verified_print(Arena *arena, Buffer *out, const Job *job, void *context);
void verified_describe(const Job *job, json_t *entry, void *context);

#endif
