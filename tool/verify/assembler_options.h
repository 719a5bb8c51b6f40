/* The options that verify and tune share: --ptxas, --arch, and what follows "--". */
#ifndef TOOL_VERIFY_ASSEMBLER_OPTIONS_H
#define TOOL_VERIFY_ASSEMBLER_OPTIONS_H

#include "tool/session/invocation.h"
#include "tool/verify/assembler.h"

/* All but the ptxas, which assembler_find adds. False after a usage error. */
bool assembler_read_options(Invocation *invocation, Assembler *assembler);
/* It must be identified unless it is run just once, and its release is not wanted. */
void assembler_find(Invocation *invocation, Assembler *assembler, bool identifies);

#endif
