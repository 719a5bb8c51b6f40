/* How many registers a vector operand has, where that follows from the opcode. */
#ifndef ISA_LANES_H
#define ISA_LANES_H

#include "isa/signature.h"

/* `rule` is what follows the * of an operand. For a matrix, the type becomes that of its registers. */
void lanes_read(const Opcode *opcode, Text rule, OperandSpec *spec);

#endif
