#include "isa/role.h"

OpcodeRole opcode_role(Text mnemonic) {
    static const char mnemonics[][12] = {
        [ROLE_CALL] = "call", [ROLE_BRANCH] = "bra", [ROLE_INDEXED_BRANCH] = "brx",    [ROLE_RETURN] = "ret",
        [ROLE_EXIT] = "exit", [ROLE_TRAP] = "trap",  [ROLE_SETMAXNREG] = "setmaxnreg",
    };
    for (size_t role = ROLE_OTHER + 1; role < COUNT_OF(mnemonics); role++)
        if (text_is(mnemonic, mnemonics[role]))
            return (OpcodeRole)role;
    return ROLE_OTHER;
}
