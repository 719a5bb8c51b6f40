/* Division and remainder by a constant, as shifts, masks and multiplications. */
#ifndef REWRITE_DIVISION_H
#define REWRITE_DIVISION_H

#include "ir/range.h"
#include "rewrite/sequence.h"

/* `divisor` is the operand's bits, and is not 0. Signed results round toward zero. A dividend of 64 bits that
 * `is_narrow` is a signed 32-bit number. */
const Term *division_expand(Sequence *sequence, Operation operation, const Term *dividend, Range range,
                            bool is_narrow, uint64_t divisor);

#endif
