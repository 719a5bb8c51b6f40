/* What a compiler is about to do, read from its dry run. The plan is only looked at, never replayed. */
#ifndef TOOL_TOOLCHAIN_PLAN_H
#define TOOL_TOOLCHAIN_PLAN_H

#include "tool/toolchain/words.h"

/* What will become of the PTX. */
typedef struct {
    bool is_assembled;      /* ptxas sees it, if only with its front end */
    bool is_packed;         /* it goes into a cubin or a fatbin, and is not the result itself */
    bool is_relocatable;    /* it will be linked with more */
    unsigned max_registers; /* by -maxrregcount, or 0 */
} Fate;

typedef struct {
    bool recognized;     /* the text was a dry run of this compiler */
    const char *refusal; /* why some of its device code cannot be rewritten, or NULL */
    Fate fate;

    const char *tool;  /* the program to stand in for, or NULL if there is none */
    size_t tool_calls; /* how often it is run */
    Strings settings;  /* nvcc: NAME=VALUE, as its profile set them */
    Strings sources;   /* clang: the names of the files that have device code */

    size_t assemblies, packings, links; /* nvcc: how often it runs ptxas, fatbinary and nvlink */
    Words device_link;                  /* clang: the step that links device code, or NULL */

    Strings ptx_inputs;       /* PTX that the user gave, and that no compiler writes */
    const char *ptx_output;   /* PTX that the tool never sees; "-" is standard output */
    const char *ptx_target;   /* its architecture */
    Strings outputs;          /* of all steps */
    Strings dependency_files; /* "-" is standard output */
} Plan;

/* From the output of `nvcc --dryrun`, and of `clang -###`. */
Plan plan_of_nvcc(Arena *arena, const char *dry_run);
Plan plan_of_clang(Arena *arena, const char *dry_run);

/* Why nvcc's code cannot be rewritten with one of these options, or NULL. */
const char *nvcc_refusal(Words words);

/* For the two readers: adds the word unless it is NULL or already there. */
void plan_add(Arena *arena, Strings *list, const char *word);

#endif
