/* What the table says that an instruction does. */
#ifndef ISA_EFFECTS_H
#define ISA_EFFECTS_H

#include "base/text.h"

/* What it does besides computing its results from its sources. */
typedef uint16_t Effects;
enum {
    EFFECT_READS_MEMORY = 1 << 0,
    EFFECT_WRITES_MEMORY = 1 << 1,
    EFFECT_ORDERS = 1 << 2, /* a fence, a barrier, a wait, or an access that is volatile or has an order */
    EFFECT_CONTROL = 1 << 3,
    EFFECT_CONVERGENT = 1 << 4, /* it depends on which other threads run it */
    EFFECT_READS_CARRY = 1 << 5,
    EFFECT_WRITES_CARRY = 1 << 6,
    EFFECT_ASYNC = 1 << 7, /* it goes on using its registers until a later wait */
    EFFECT_OTHER = 1 << 8, /* on the stack, a cache, a counter or the like */
    EFFECT_ALL = (1 << 9) - 1,
};

/* The instructions that shape control flow, or that several analyses must recognise. */
typedef enum {
    ROLE_OTHER,
    ROLE_CALL,
    ROLE_BRANCH,
    ROLE_INDEXED_BRANCH,
    ROLE_RETURN,
    ROLE_EXIT,
    ROLE_TRAP,
    ROLE_SETMAXNREG,
} OpcodeRole;

/* `mnemonic` has no modifiers: "call", not "call.uni". */
OpcodeRole opcode_role(Text mnemonic);

#endif
