/* Where each input is to be written. */
#ifndef TOOL_BATCH_DESTINATIONS_H
#define TOOL_BATCH_DESTINATIONS_H

#include "tool/batch/inputs.h"

typedef struct {
    const char **paths; /* for each input; "-" is standard output. NULL after a usage error. */
    bool in_directory;  /* they are below an output directory, which may have to be made */
} Destinations;

/* `output` is the value of -o, or NULL. */
Destinations destinations_plan(Arena *arena, const Inputs *inputs, const char *output, bool in_place,
                               Diagnostics *diagnostics);

/* Whether the way from `directory` down to `path` passes a symbolic link, which it then reports. */
bool destination_is_behind_link(const char *directory, const char *path, Diagnostics *diagnostics);

/* The real path of `directory`, or else of the lowest folder that holds all of `originals`. NULL if both are
 * NULL, or there is no such folder. */
const char *destinations_root(Arena *arena, const char *directory, const Inputs *originals);

#endif
