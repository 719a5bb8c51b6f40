/* Running NVIDIA's assembler. */
#ifndef TOOL_TOOLCHAIN_PTXAS_H
#define TOOL_TOOLCHAIN_PTXAS_H

#include "isa/target.h"
#include "tool/system/process.h"
#include "tool/toolchain/transcript.h"

#include <pthread.h>

enum { MAX_PTXAS_TARGETS = 128, MAX_RELEASE_SIZE = 24 };

/* Threads may share it. */
typedef struct {
    const char *path;
    char release[MAX_RELEASE_SIZE]; /* "13.0.88"; empty until it is identified */

    /* Asking for these takes as long as assembling a small module, so it waits until they are needed. */
    pthread_mutex_t lock;
    bool targets_asked;
    size_t target_count;
    Target targets[MAX_PTXAS_TARGETS];
} Ptxas;

/* Finds it as locate_ptxas does. NULL after an `unchecked` diagnostic. */
Ptxas *ptxas_find(Arena *arena, const char *named, Diagnostics *diagnostics);
/* Asks its version, which shows that it is NVIDIA's ptxas and runs. Not while threads share it. `time_limit`
 * is that of the work to follow, or 0. False after an `unchecked` diagnostic. */
bool ptxas_identify(Arena *scratch, Ptxas *ptxas, double time_limit, Diagnostics *diagnostics);
/* Both in turn. */
Ptxas *ptxas_open(Arena *arena, const char *named, Diagnostics *diagnostics);

typedef struct {
    Text text;
    Target architecture;
    bool may_lift;       /* if this ptxas lacks the architecture, take its lowest that will do */
    bool front_end_only; /* -arch=compute_NN */
    bool relocatable;    /* -c */
    bool may_relocate;   /* add -c if ptxas finds that something is defined elsewhere */
    bool debug;          /* -g */
    bool wants_cubin;
    const char *const *arguments; /* further ones */
    size_t argument_count;
    double time_limit; /* in seconds; 0 for none */
} AssemblyRequest;

typedef enum {
    ASSEMBLY_ACCEPTED,
    ASSEMBLY_REJECTED,
    ASSEMBLY_UNSUPPORTED, /* this ptxas lacks the version, the target or the address size */
    ASSEMBLY_MISUSED,     /* it refused one of the further arguments */
    ASSEMBLY_CRASHED,
    ASSEMBLY_TIMED_OUT,
    ASSEMBLY_NO_MEMORY,
    ASSEMBLY_INTERRUPTED,
    ASSEMBLY_NOT_STARTED,
    ASSEMBLY_NO_FILES,  /* a temporary file could not be written or read; process.code is an errno value */
    ASSEMBLY_NO_RESULT, /* it ended well, but its cubin is missing or cut short */
} AssemblyOutcome;

/* Whether it says something of the module, and not only of the machine. */
static inline bool assembly_is_verdict(AssemblyOutcome outcome) {
    return outcome <= ASSEMBLY_TIMED_OUT;
}

typedef struct {
    AssemblyOutcome outcome;
    Target architecture; /* after any lifting */
    bool relocatable;
    ProcessResult process;
    Transcript transcript; /* -v is always given */
    Text cubin;
    const char *stuck_on; /* after a time-out, the kernel that is to blame, or NULL */
    uint32_t stuck_line;
    bool is_void;       /* ptxas had no say, as when a shard has no part of the module */
    bool is_from_cache; /* wholly: ptxas was not run */
} Assembly;

/* Works in a temporary folder of its own. tool/toolchain/tool_diagnostics.h reports the result. */
Assembly ptxas_assemble(Arena *arena, Ptxas *ptxas, const AssemblyRequest *request);

/* The lowest of its architectures that code for `target` can be assembled for; number 0 if it has none. */
Target ptxas_lowest_architecture(Arena *scratch, Ptxas *ptxas, Target target);

/* After an accepted run: reads the cubin at `path`, sees that it is whole, and completes the figures. */
void assembly_read_cubin(Arena *arena, Assembly *assembly, const char *path);

/* Runs ptxas or nvlink once, and sets the process, transcript and outcome. `input` may be NULL. */
void assembly_run(Arena *arena, Assembly *assembly, const char *const *arguments, const char *input,
                  double time_limit);

#endif
