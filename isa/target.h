/* The two halves of a module's header: the ISA version and the target. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "base/text.h"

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

#endif
