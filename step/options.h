/* What the user asked of the passes. */
#ifndef STEP_OPTIONS_H
#define STEP_OPTIONS_H

#include "base/diagnostic.h"
#include "base/names.h"
#include "isa/target.h"

typedef struct Contract Contract;

enum {
    PASS_CONTRACT = 1,
    PASS_FOLD = 2,
    PASS_SIMPLIFY = 4,
    PASSES_ALL = PASS_CONTRACT | PASS_FOLD | PASS_SIMPLIFY
};

/* Shared between threads, and never written by a pass. */
typedef struct {
    unsigned passes;
    const Contract *contract; /* NULL if there is none */
    bool raise_version, whole_program, fold_clusters, strip_debug;
    bool minimize_version;
    Version set_version; /* or 0 */
    Target set_target;   /* or number 0 */
    /* The functions with outside linkage that more than one input names. NULL
     * if there is one input. */
    const NameTable *shared_names;
    DiagnosticPolicy policy;
} RewriteOptions;

#endif
