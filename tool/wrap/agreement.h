/* Whether the sides of the calls in linked device code have the same contracts. */
#ifndef TOOL_WRAP_AGREEMENT_H
#define TOOL_WRAP_AGREEMENT_H

#include "tool/wrap/call_sides.h"

/* Reports each signature that has an indirect call, and a function with another contract for it to reach. */
void agreement_check(Arena *arena, const CallSides *sides, Diagnostics *diagnostics);

/* Says in the terms of contracts why nvlink refused a name: that of a marker, or of a function. `sides` are
 * those of its inputs. */
void agreement_explain(Arena *arena, const CallSides *sides, const char *refused, Diagnostics *diagnostics);

#endif
