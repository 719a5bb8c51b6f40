/* Where the range of %tid makes an instruction needless, and ptxas does not see it. */
#ifndef REWRITE_RANGE_GAINS_H
#define REWRITE_RANGE_GAINS_H

#include "ir/values.h"

/* The result is always a source, or a constant. */
typedef enum { GAIN_NONE, GAIN_FIRST, GAIN_SECOND, GAIN_CONSTANT } Gain;

Gain range_gain(Operation operation, Range a, Range b);

/* Whether the function has an integer division, or seems to gain from an instruction that takes a read of
 * %tid and a literal. This is a glance, which spares most functions the analysis. */
bool ranges_may_pay(Analyser *analyser, const Function *function, const uint16_t block[3]);

#endif
