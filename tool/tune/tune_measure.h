/* What one module costs, as it is and under further rules. */
#ifndef TOOL_TUNE_TUNE_MEASURE_H
#define TOOL_TUNE_TUNE_MEASURE_H

#include "tool/verify/assembler.h"

/* In rising order of precedence, when costs are added. */
typedef enum { FAULT_NONE, FAULT_REFUSED, FAULT_CRASHED, FAULT_SYSTEM } Fault;

/* Over all architectures. */
typedef struct {
    uint64_t spill_bytes; /* stores and loads, of every function */
    uint32_t registers;   /* the most that any function has */
    uint32_t rise;        /* the most that any function has gained over the input */
    Fault fault;          /* if it has one, the figures mean nothing */
} Cost;

void cost_add(Cost *total, Cost part);

/* A Job.result, which is NULL if no rule could change the module. */
typedef struct {
    Cost cost; /* under the rules chosen so far */
    bool relocatable;
    Usage *usages;         /* of the input, for each architecture */
    NameTable near_spills; /* the functions that spill, and those that they call directly */
} Measured;

/* A batch's visitor. The context is the Assembler. */
void tune_measure_input(Job *job, void *context);

/* The cost of a measured job's module under another contract. Safe on many threads. */
Cost tune_measure_under(const Job *job, const Assembler *assembler, const RewriteOptions *options);

#endif
