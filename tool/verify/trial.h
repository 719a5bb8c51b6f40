/* What verify finds of one module or cubin. */
#ifndef TOOL_VERIFY_TRIAL_H
#define TOOL_VERIFY_TRIAL_H

#include "tool/session/report.h"
#include "tool/verify/measure.h"

typedef enum { SOURCE_PTXAS, SOURCE_CACHE, SOURCE_CUBIN } FigureSource;

/* One module on one architecture. */
typedef struct {
    Target architecture;
    AssemblyOutcome outcome;
    bool relocatable;
    FigureSource source;
    const char *release; /* of the ptxas that made the code; NULL if a cubin does not say */
    Usage usage;
    bool has_before; /* it was compared, and ptxas took the input too */
    Usage before;
    Usage in_baseline;
} Trial;

/* A function that the module uses and does not define. */
typedef struct {
    const char *name;
    Location location;
} Import;

/* A Job.result, which is NULL if the module never came to ptxas. */
typedef struct {
    VECTOR(Trial) trials;
    Share share; /* of its kernels, if it is split over shards */
    Text diff;
    ReportCases budget_cases;
    VECTOR(Import) imports;
} Verified;

/* The definition in the job's module, during its visit. NULL for a cubin, or a name that it does not define.
 */
const Function *function_named(const Job *job, const char *name);
/* Where the job's module defines the function. The file alone for a cubin, or a routine of ptxas's own. */
Location function_place(const Job *job, const char *name);

#endif
