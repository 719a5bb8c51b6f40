/* Reading an earlier report of verify. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "driver/budget.h"

/* NULL after a diagnostic. */
Baseline *baseline_read(Arena *arena, const char *path, Diagnostics *diagnostics);

#endif
