/* The two halves of a module's header: the ISA version and the target. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "base/arena.h"

/* Ordered as integers. 0 is no version. */
typedef uint32_t Version;
#define PTX(major, minor) ((Version)((major)*100 + (minor)))
/* The two arguments of a "%u.%u". */
#define VERSION_ARG(version) (unsigned)((version) / 100), (unsigned)((version) % 100)

typedef struct {
    uint16_t number; /* 90 in sm_90a; 0 is no target */
    char suffix;     /* 'a', 'f' or 0 */
} Target;

typedef struct {
    char text[16];
} TargetName;

/* Each accepts any well-formed spelling, known to this release or not. */
bool version_parse(Text text, Version *version);
/* "sm_90a" or "compute_90a". */
bool target_parse(Text text, Target *target);

/* "sm_90a". */
TargetName target_name(Target target);
/* Whether code for `code` can be assembled for the GPU architecture `gpu`. */
bool target_runs_on(Target code, Target gpu);

static inline bool target_equals(Target a, Target b) {
    return a.number == b.number && a.suffix == b.suffix;
}

/* What this release knows, in rising order. Past the last, each gives 0 or number 0. */
Version known_version(size_t index);
Target known_target(size_t index);
/* The same for a message: "1.0, 1.1, ..." and "sm_10, sm_11, ...". */
const char *known_versions_text(Arena *arena);
const char *known_targets_text(Arena *arena);

Version newest_version(void);
bool version_is_known(Version version);
/* The lowest version that has the target, or 0 if this release does not know the target. */
Version target_lowest_version(Target target);

/* False for what is unknown and yet older than the newest, which no later toolkit will add: 7.9, sm_91. */
bool version_may_exist(Version version);
bool target_may_exist(Target target);

#endif
