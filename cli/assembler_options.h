/* The options that verify and tune share: --ptxas, --arch, and what follows "--". */
#ifndef CLI_ASSEMBLER_OPTIONS_H
#define CLI_ASSEMBLER_OPTIONS_H

#include "cli/invocation.h"
#include "driver/assembler.h"

/* All but the ptxas, which assembler_find adds. False after a usage error. */
bool assembler_read_options(Invocation *invocation, Assembler *assembler);
/* It must be identified unless it is run just once, and its release is not wanted. */
void assembler_find(Invocation *invocation, Assembler *assembler, bool identifies);

#endif
