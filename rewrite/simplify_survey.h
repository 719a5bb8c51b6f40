/* Spares simplify the analysis of a function in which it would find nothing, as in most. */
#ifndef REWRITE_SIMPLIFY_SURVEY_H
#define REWRITE_SIMPLIFY_SURVEY_H

#include "ir/analyser.h"
#include "ir/facts.h"

/* True if a fact is a constant, or the function may divide by one, or the range of a fact decides an
 * instruction. Ranges are followed through registers and arithmetic in one pass along the text, with no
 * blocks or merges. So one that gains only round a loop, in 64 bits, or together with a range from elsewhere,
 * is passed over. */
bool facts_may_pay(Analyser *analyser, Function *function, const Facts *facts);

#endif
