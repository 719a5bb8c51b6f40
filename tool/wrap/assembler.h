/* Running ptxas, whoever asked for it. */
#ifndef TOOL_WRAP_ASSEMBLER_H
#define TOOL_WRAP_ASSEMBLER_H

#include "tool/toolchain/ptxas_command.h"
#include "tool/wrap/wrap.h"

/* Runs the command, passes on what it says, and adds its verdict on each input to wrap->verdicts. A cubin
 * that is not whole is an error, and is removed. */
void wrap_assemble(Wrap *wrap, const PtxasCommand *command);

#endif
