/* Choosing .abi_preserve counts by what ptxas makes of each. */
#ifndef TOOL_TUNE_TUNE_H
#define TOOL_TUNE_TUNE_H

#include "check/abi/groups.h"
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
} Finding;

typedef VECTOR(Finding) Findings;

/* Runs the batch, then tries each group in turn. The result borrows from the batch, and means nothing
 * unless batch_status is STATUS_OK. `contracts` are the files of batch->options.contract. */
Findings tune_run(Batch *batch, const Assembler *assembler, Source *const *contracts, size_t contract_count);

/* Appends the rules that give the group a count. */
void group_write_rules(Arena *arena, Buffer *out, const Group *group, unsigned count);

#endif
