/* What `wrap` and the stand-ins share. Each way into a build has a file, tool/wrap/NAME.c. */
#ifndef TOOL_WRAP_WRAP_H
#define TOOL_WRAP_WRAP_H

#include "tool/session/invocation.h"
#include "tool/system/process.h"
#include "tool/toolchain/plan.h"

/* The names under which the program is a stand-in, beside those of nvcc's tools. Only the first is for
 * users. */
#define STAND_IN_PTXAS "ptxrw-ptxas"
#define STAND_IN_FOR_CLANG "ptxrw-clang-ptxas"
#define STAND_IN_FOR_CCACHE "ptxrw-wrap"

/* What a stand-in finds in its environment. Only the first is for users. */
#define OPTIONS_VARIABLE "PTXRW_OPTIONS"
#define FOLDER_VARIABLE "PTXRW_WRAP_FOLDER"
#define TOOL_VARIABLE "PTXRW_WRAP_TOOL"

typedef struct {
    const char *name;
    const char *path; /* where ptxas will find it */
    /* Only in the process that rewrote it. Each is followed by a NUL. */
    Text text, rewritten;

    Version version;
    Target target;
    RewriteCounts counts;
    bool changed, link_fault;
    const char *exposed_signature; /* of pointers that a rule gave a contract, in relocatable code; or NULL */
    Diagnostics diagnostics;       /* not yet shown if they are left to ptxas */
} WrappedModule;

/* What one run of ptxas made of one file. */
typedef struct {
    const char *path;
    const char *rejection; /* NULL if it took the file */
    bool is_front_end_only;
} Verdict;

typedef struct {
    Arena *arena;
    Invocation *invocation;
    const char *options;      /* ptxrw's own, as in $PTXRW_OPTIONS */
    const char **command;     /* ends in NULL */
    const char *folder;       /* private, and gone when the work is done */
    const char *outer_folder; /* that of a wrap further out, which waits for a record in it; or NULL */
    bool is_inner;            /* it stands for one of a compiler's tools, and `folder` is the outer one */
    Fate fate;

    /* From this process, and from the records of its stand-ins. */
    VECTOR(WrappedModule) modules;
    VECTOR(Verdict) verdicts;
    VECTOR(RuleUse) rule_uses;
    ProcessResult ended; /* how the tool that ran last did */
} Wrap;

/* What goes wrong in these is left in the invocation's diagnostics and in `ended`. */
typedef void WrapWork(Wrap *wrap);
WrapWork wrap_any, wrap_nvcc, wrap_clang, wrap_ptxas, wrap_ccache;
WrapWork stand_in_for_ccache, stand_in_for_clang, stand_in_for_ptxas, stand_in_tell_version;
/* For the tools of nvcc. */
WrapWork stand_in_for_cicc, stand_in_for_assembler, stand_in_for_fatbinary, stand_in_for_nvlink;

#endif
