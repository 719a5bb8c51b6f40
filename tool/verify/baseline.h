/* Reading an earlier report of verify. */
#ifndef TOOL_VERIFY_BASELINE_H
#define TOOL_VERIFY_BASELINE_H

#include "base/diagnostic.h"
#include "tool/toolchain/usage.h"

typedef struct Baseline Baseline;

/* NULL after a diagnostic. */
Baseline *baseline_read(Arena *arena, const char *path, Diagnostics *diagnostics);
const char *baseline_path(const Baseline *baseline);

/* The earlier figures of those functions of `now` that the baseline has, under their names in `now`. */
Usage baseline_match(Arena *arena, Arena *scratch, const Baseline *baseline, const char *module,
                     Target architecture, const Usage *now);

#endif
