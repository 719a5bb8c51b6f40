/* Reading an earlier report of verify. */
#ifndef TOOL_VERIFY_BASELINE_H
#define TOOL_VERIFY_BASELINE_H

#include "tool/verify/budget.h"

/* NULL after a diagnostic. */
Baseline *baseline_read(Arena *arena, const char *path, Diagnostics *diagnostics);

#endif
