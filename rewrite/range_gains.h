/* Where the range of %tid makes an instruction needless, and ptxas does not see it. */
#ifndef REWRITE_RANGE_GAINS_H
#define REWRITE_RANGE_GAINS_H

#include "ir/range.h"

/* The result is always a source, or a constant. */
typedef enum { GAIN_NONE, GAIN_FIRST, GAIN_SECOND, GAIN_CONSTANT } Gain;

Gain range_gain(Operation operation, Range a, Range b);

#endif
