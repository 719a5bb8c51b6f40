/* What the user asked of the passes. */
#ifndef STEP_OPTIONS_H
#define STEP_OPTIONS_H

#include "base/diagnostic.h"
#include "base/names.h"
#include "isa/target.h"

typedef struct Contract Contract;

enum {
#define NAMED_PASS(name, bit, wanted) PASS_NUMBER_##bit,
#include "step/steps.def"
    NAMED_PASS_COUNT
};

enum {
#define NAMED_PASS(name, bit, wanted) PASS_##bit = 1 << PASS_NUMBER_##bit,
#include "step/steps.def"
    PASSES_ALL = (1 << NAMED_PASS_COUNT) - 1
};

/* Shared between threads, and never written by a pass. */
typedef struct {
    unsigned passes;
    const Contract *contract; /* NULL if there is none */
    bool raise_version, whole_program, fold_clusters, strip_debug;
    bool minimize_version, profile_generate;
    Version set_version;          /* or 0 */
    Target set_target;            /* or number 0 */
    unsigned build_max_registers; /* the -maxrregcount that ptxas will be given, or 0 */
    bool build_is_relocatable;    /* ptxas will be given -c */
    bool fails_oversized_blocks;  /* the caller does, so a .reqntid that no GPU has needs no warning */
    /* The functions with outside linkage that more than one input names. NULL
     * if there is one input. */
    const NameTable *shared_names;
    DiagnosticPolicy policy;
} RewriteOptions;

#endif
