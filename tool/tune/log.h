/* Finds the lines of a profile among whatever else a program printed. */
#ifndef TOOL_TUNE_LOG_H
#define TOOL_TUNE_LOG_H

#include "tool/batch/batch.h"
#include "tool/tune/launches.h"

/* Set `arena`, and leave the rest zero. */
typedef struct {
    Arena *arena;
    NameTable names;            /* as name_in_any_build gives them */
    VECTOR(Launches *) kernels; /* of name `id` at [id - 1] */
    NameTable spellings;        /* as they were printed, since demangling each line would be slow */
    VECTOR(Launches *) by_spelling;
    uint64_t lines, unusable; /* of those that bear the mark */
} Profile;

/* The PTX name of a static kernel changes with its directory, with -rdc and with the compiler. */
Text name_in_any_build(Arena *arena, Text name);

/* "-" is standard input. The memory that it takes does not grow with the file. False after an error. */
bool profile_read_log(Profile *profile, const char *path, const Observer *observer, Diagnostics *diagnostics);
/* Call it after the last log. */
void profile_finish(Profile *profile);

#endif
