/* IEEE arithmetic on the bits of floats of 32 or 64 bits, with PTX's roundings, .ftz and .sat. */
#pragma once

#include "program.h"

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, FUSED, ROOT, LEAST, GREATEST, NEGATE, MAGNITUDE } Arithmetic;

uint64_t float_arithmetic(Arithmetic what, const Instruction *at, uint64_t a, uint64_t b, uint64_t c);
/* One of the bits 1, 2, 4 and 8: less, equal, greater or unordered. */
unsigned float_order(const Instruction *at, uint64_t a, uint64_t b);
/* In these three, `at->bits` is the width of the source if that is a float, and else of the result. */
uint64_t float_from_integer(const Instruction *at, __int128 a);
__int128 float_to_integer(const Instruction *at, uint64_t a);
uint64_t float_to_float(const Instruction *at, uint64_t a, bool to_whole);
/* A number of ordinary size, so that sums of them do not all end as infinity. */
uint64_t float_from_hash(uint64_t hash, unsigned bits);
