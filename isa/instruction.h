/* The gates of instructions. An instruction must pass every rule that it matches. */
#ifndef ISA_INSTRUCTION_H
#define ISA_INSTRUCTION_H

#include "isa/gate.h"

/* For the few features that show in the operands alone. Operands count from 0. */
typedef enum {
    FORM_ANY,
    FORM_PRESENT,        /* the operand is there */
    FORM_SCALAR,         /* likewise, but vectors are not counted */
    FORM_SINK,           /* it is _ */
    FORM_PAIR,           /* it is a|p */
    FORM_BITS,           /* it is a register of `value` bits */
    FORM_AT_LEAST,       /* it is a constant of `value` or more */
    FORM_HANDLE,         /* it is an address that starts with a register */
    FORM_SAMPLED_HANDLE, /* it is [texture, sampler, coordinates], with either in a register */
    FORM_RESULT,         /* it names a .param result of the function */
    FORM_OPAQUE,         /* it names a texture, a sampler or a surface */
    FORM_FUNCTION,       /* it names a .func */
    FORM_KERNEL,         /* it names an .entry */
} FormKind;

typedef struct {
    uint8_t kind, operand, value;
} OperandForm;

typedef struct {
    const char *mnemonics; /* separated by spaces */
    const char *modifiers; /* a pattern: see isa/modifiers.h */
    Gate gate;
    const char *phrase; /* NULL, or what a message adds to the mnemonic and the modifiers that matched */
    OperandForm form;
} InstructionRule;

/* NULL past the last. Every mnemonic that this release knows has at least one. */
const InstructionRule *instruction_rule(size_t index);

#endif
