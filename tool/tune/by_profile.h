/* tune --profile: from logs and inputs to the versions that pay. */
#ifndef TOOL_TUNE_BY_PROFILE_H
#define TOOL_TUNE_BY_PROFILE_H

#include "tool/tune/versions.h"

typedef struct {
    Profile profile;
    VECTOR(Subject *) subjects; /* with the greatest gain first */
    Strings absent;             /* kernels of the logs that are in no input */
    uint64_t absent_lines;
    size_t silent; /* kernels of the inputs that are in no log */
} ProfileFindings;

/* Reads the logs, runs the batch and measures. The result borrows from the batch, and means nothing unless
 * batch_status is STATUS_OK. */
ProfileFindings tune_by_profile(Batch *batch, const Bench *bench, const Strings *logs,
                                unsigned most_versions);
/* The rules, with the evidence in comments. */
void profile_findings_write(Arena *arena, Buffer *out, const ProfileFindings *findings);
void profile_findings_release(ProfileFindings *findings);

#endif
