/* The opcodes that shape control flow or that several analyses must recognise. */
#ifndef ISA_ROLE_H
#define ISA_ROLE_H

#include "base/text.h"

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
