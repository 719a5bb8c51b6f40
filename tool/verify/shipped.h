/* The cubins in the inputs. One is judged by way of the PTX that it came from, or else by what it records. */
#ifndef TOOL_VERIFY_SHIPPED_H
#define TOOL_VERIFY_SHIPPED_H

#include "tool/binary/container.h"
#include "tool/verify/budget.h"

typedef struct Shipped Shipped;

/* Before batch_run, once batch->selected is set. */
Shipped *shipped_begin(Batch *batch);

typedef struct {
    const Entry *entry;
    Usage usage;
} Offspring;

typedef VECTOR(Offspring) Offsprings;

/* In a visit: the cubins that seem to have come from the job's module. */
Offsprings shipped_offspring(Job *job);
/* Takes the cubin for judged, if the trial is of the code that it holds, or will once it is rebuilt. */
void shipped_account_for(Shipped *shipped, const Job *job, const Offspring *cubin, const Trial *trial);

/* Leaves each input that holds only cubins unchecked, since the option passes over it. */
void shipped_refuse_without_ptx(Batch *batch, const char *option);
/* Adds a unit and a job to the batch for each other cubin. */
void shipped_judge_rest(Shipped *shipped, const Budget *budget, Share shard);

#endif
