/* Finding the kernel on which ptxas timed out. It prints nothing until it ends, so it has to be asked again.
 */
#ifndef TOOL_VERIFY_STUCK_H
#define TOOL_VERIFY_STUCK_H

#include "tool/verify/meter.h"
#include "tool/verify/outline.h"

/* Sets stuck_on, if one kernel outruns the time limit alone. `pieces` are those that timed out together, or
 * NULL for the whole module. It takes about twice the limit at most. */
void find_stuck_kernel(Arena *arena, Meter *meter, const AssemblyRequest *request, const Outline *outline,
                       const Indexes *pieces, Assembly *timed_out);

#endif
