/* Limits on the figures: those of the options and the .budget rules, and the figures of an earlier run. */
#ifndef TOOL_VERIFY_BUDGET_H
#define TOOL_VERIFY_BUDGET_H

#include "tool/verify/baseline.h"
#include "tool/verify/trial.h"

#define NO_LIMIT UINT32_MAX

typedef struct {
    uint32_t max_registers, max_spill;
    const Contract *contract; /* or NULL */
    const Baseline *baseline; /* or NULL */
    bool is_watched[FIGURE_COUNT];
    double tolerance; /* percent */
} Budget;

/* Takes the list of --fail-on. Returns NULL, or what is wrong with it. */
const char *budget_watch(Arena *arena, Budget *budget, const char *list);
bool budget_has_rules(Arena *scratch, const Budget *budget);
bool budget_limits_anything(Arena *scratch, const Budget *budget);

/* For an accepted trial of the job, whose result is a Verified. */
void budget_check(const Budget *budget, Job *job, Trial *trial);

#endif
