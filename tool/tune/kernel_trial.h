/* What ptxas makes of one kernel under further rules. */
#ifndef TOOL_TUNE_KERNEL_TRIAL_H
#define TOOL_TUNE_KERNEL_TRIAL_H

#include "tool/tune/bench.h"
#include "tool/tune/sites.h"

/* For one definition on one architecture. */
typedef struct {
    Target architecture;
    FunctionUsage kernel;
    uint64_t spill_bytes;        /* its callees' too */
    size_t divisions;            /* in its PTX */
    size_t divisions_simplified; /* not those that went with code which never runs */
} KernelCost;

typedef struct {
    const char *fault;        /* why there are no costs, or NULL */
    DiagnosticKind kind;      /* of the fault */
    const Site *faulty;       /* likewise */
    VECTOR(KernelCost) costs; /* by site, then by architecture */
    bool has_versions;
    uint64_t cap; /* the lowest .maxnreg of any site, or 0 */
} KernelTrial;

typedef VECTOR(const Site *) Sites;

KernelTrial kernel_trial(Arena *arena, const Bench *bench, const Sites *sites, const char *rules);

/* The most registers with which the kernel loses neither its largest block nor any occupancy, be it at its
 * best block size or at `threads`, unless that is 0. */
unsigned harmless_registers(const KernelCost *cost, uint32_t threads);

#endif
