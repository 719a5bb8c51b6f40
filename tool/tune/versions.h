/* Which of a kernel's common shapes pay for a version, by what ptxas makes of each. */
#ifndef TOOL_TUNE_VERSIONS_H
#define TOOL_TUNE_VERSIONS_H

#include "tool/tune/kernel_trial.h"

typedef struct {
    Shape shape;
    const char *conditions; /* in the words of a rule */
    KernelCost copy;        /* alone, behind its test */
    const char *flaw;       /* why it is left out, or NULL */
} Proposal;

/* One kernel in the modules of one target. */
typedef struct {
    /* Set by the caller. */
    const Launches *launches;
    Sites sites;
    const char *pattern; /* with any selectors */

    Arena arena; /* holds the rest */
    KernelTrial before;
    KernelCost after; /* with all that are kept */
    VECTOR(Proposal) versions;
    const char *cap;      /* the value of its .maxnreg rule, or NULL for no rule */
    const char *obstacle; /* why it has no version, or NULL */
    double gain;          /* instructions saved, times threads */
    KernelTrial failure;  /* if it has a fault, the results mean nothing */
} Subject;

/* Safe on many threads. */
void subject_tune(Subject *subject, const Bench *bench, unsigned most_versions);

#endif
