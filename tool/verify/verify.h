/* Rewriting modules in memory, and having ptxas and nvlink judge the result. */
#ifndef TOOL_VERIFY_VERIFY_H
#define TOOL_VERIFY_VERIFY_H

#include "tool/verify/assembler.h"
#include "tool/verify/budget.h"

typedef struct {
    Assembler assembler;
    Budget budget;
    bool compare, link, wants_diff;
} Verification;

/* One module on one architecture. */
typedef struct {
    Target architecture;
    AssemblyOutcome outcome;
    bool relocatable;
    Usage usage;
    bool has_before; /* it was compared, and ptxas took the input too */
    Usage before;
} Trial;

/* A Job.result, which is NULL if the module never came to ptxas. */
typedef struct {
    VECTOR(Trial) trials;
    Text diff;
} Verified;

/* Runs the batch. */
void verify_run(Batch *batch, const Verification *verification);

#endif
