/* Where each input is to be written. */
#ifndef DRIVER_DESTINATIONS_H
#define DRIVER_DESTINATIONS_H

#include "driver/inputs.h"

typedef struct {
    const char **paths; /* for each input; "-" is standard output. NULL after a usage error. */
    bool in_directory;  /* they are below an output directory, which may have to be made */
} Destinations;

/* `output` is the value of -o, or NULL. */
Destinations destinations_plan(Arena *arena, const Inputs *inputs, const char *output, bool in_place,
                               Diagnostics *diagnostics);

#endif
