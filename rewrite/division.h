/* Division and remainder by a constant, as shifts, masks and multiplications. */
#ifndef REWRITE_DIVISION_H
#define REWRITE_DIVISION_H

#include "ir/range.h"
#include "rewrite/sequence.h"

/* `divisor` is the operand's bits, and is not 0. Signed results round toward zero. */
const Term *division_expand(Sequence *sequence, Operation operation, const Term *dividend, Range range,
                            uint64_t divisor);

#endif
