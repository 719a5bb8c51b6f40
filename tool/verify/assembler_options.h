/* The options that verify and tune share: --ptxas, --arch, --no-cache, and what follows "--". */
#ifndef TOOL_VERIFY_ASSEMBLER_OPTIONS_H
#define TOOL_VERIFY_ASSEMBLER_OPTIONS_H

#include "tool/session/invocation.h"
#include "tool/verify/assembler.h"

/* All but the ptxas, which assembler_find adds. Call it before the batch is opened, since the passes must
 * know of a -maxrregcount. False after a usage error. */
bool assembler_read_options(Invocation *invocation, Assembler *assembler);
/* It must be identified unless it is run just once, and its release is not wanted. */
void assembler_find(Invocation *invocation, Assembler *assembler, bool identifies);

#endif
