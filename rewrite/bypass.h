/* The branch by which compilers send a 64-bit division to a 32-bit one when the operands are small. */
#ifndef REWRITE_BYPASS_H
#define REWRITE_BYPASS_H

#include "ir/values.h"

/* Whether the facts make this value a div or rem by a constant, which simplify replaces. */
bool divides_by_constant(const ValueGraph *graph, const Value *value);

/* If the branch is a bypass of such a division, and its 64-bit side is proven to give all that the other
 * side would: the edge to the 64-bit side. Otherwise NULL. The graph must have been told to find homes. */
const Edge *bypass_wide_edge(const ValueGraph *graph, Analyser *analyser, const StatementList *body,
                             const Value *branch);

#endif
