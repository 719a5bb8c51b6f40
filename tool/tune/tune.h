/* Choosing .abi_preserve counts by what ptxas makes of each. */
#ifndef TOOL_TUNE_TUNE_H
#define TOOL_TUNE_TUNE_H

#include "check/abi/groups.h"
#include "tool/tune/bench.h"
#include "tool/tune/tune_measure.h"

typedef struct {
    unsigned count;
    Cost cost;
} Candidate;

/* Costs are over the modules that hold the group, with the rules of all earlier groups in place. */
typedef struct {
    const Group *group;
    const char *obstacle; /* why no count was tried, or NULL */
    Cost before;
    VECTOR(Candidate) candidates;
    const Candidate *chosen; /* or NULL */
    const Candidate *trade;  /* a better one that takes more registers than are allowed, or NULL */
} Finding;

typedef VECTOR(Finding) Findings;

/* Runs the batch, then tries each group in turn. The result borrows from the batch, and means nothing
 * unless batch_status is STATUS_OK. */
Findings tune_run(Batch *batch, const Bench *bench, unsigned allowed_rise);
/* The rules, with the evidence in comments. */
void findings_write(Arena *arena, Buffer *out, const Findings *findings, unsigned allowed_rise);

/* Appends the rules that give the group a count. */
void group_write_rules(Arena *arena, Buffer *out, const Group *group, unsigned count);

#endif
