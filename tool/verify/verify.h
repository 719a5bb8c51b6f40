/* Rewriting modules in memory, and having ptxas and nvlink judge the result. */
#ifndef TOOL_VERIFY_VERIFY_H
#define TOOL_VERIFY_VERIFY_H

#include "tool/verify/assembler.h"
#include "tool/verify/budget.h"

typedef struct {
    Assembler assembler;
    Budget budget;
    Share shard;
    bool compare, link, wants_diff;
} Verification;

/* Runs the batch, and then adds a unit and a job to it for each cubin that no PTX accounts for. Each job's
 * result is a Verified. */
void verify_run(Batch *batch, const Verification *verification);

#endif
