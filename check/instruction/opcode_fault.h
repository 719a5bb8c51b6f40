/* Why an opcode is no instruction, and what would do. */
#ifndef CHECK_INSTRUCTION_OPCODE_FAULT_H
#define CHECK_INSTRUCTION_OPCODE_FAULT_H

#include "isa/decoder.h"

typedef struct {
    const char *message;
    Text at; /* the part of the opcode's text to point at */
} OpcodeFault;

/* The instruction has no form. */
OpcodeFault opcode_fault(Arena *arena, const Instruction *instruction);

#endif
