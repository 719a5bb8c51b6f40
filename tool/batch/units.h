/* The modules in the inputs: one for a PTX file, any number for a binary or a dump. */
#ifndef TOOL_BATCH_UNITS_H
#define TOOL_BATCH_UNITS_H

#include "step/options.h"
#include "tool/batch/inputs.h"

typedef struct {
    const char *name; /* k.ptx, or libk.a(k.o):2:sm_90 */
    Input *input;
    size_t size;  /* of the PTX */
    size_t entry; /* which module of input->container */
} Unit;

typedef VECTOR(Unit) Units;

Units units_list(Arena *arena, Inputs *inputs, Diagnostics *diagnostics);
/* The PTX, followed by a NUL. False after a diagnostic. Safe on many threads. */
bool unit_load(Arena *arena, const Unit *unit, Text *text, Diagnostics *diagnostics);

/* `common`, with what a binary records of how the module is assembled. */
const RewriteOptions *unit_options(Arena *arena, const Unit *unit, const RewriteOptions *common);
/* Whether the options ask anything of the PTX beyond the default passes. */
bool steps_are_asked_for(const RewriteOptions *options);

#endif
