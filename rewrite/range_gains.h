/* Where the range of %tid makes an instruction needless, and ptxas does not see it. */
#ifndef REWRITE_RANGE_GAINS_H
#define REWRITE_RANGE_GAINS_H

#include "ir/values.h"

/* The result is always a source, or a constant. */
typedef enum { GAIN_NONE, GAIN_FIRST, GAIN_SECOND, GAIN_CONSTANT } Gain;

Gain range_gain(Operation operation, Range a, Range b);

/* Whether the facts may let anything in the function be simplified. It works out ranges in one pass along
 * the text, as if each branch fell through, which costs far less than values_analyse. Those ranges are no
 * wider than the true ones, unless a register's last write in the text cannot reach its read. */
bool facts_may_pay(Analyser *analyser, Function *function, const Facts *facts);

#endif
