#ifndef TOOL_WRAP_PTXAS_H
#define TOOL_WRAP_PTXAS_H

#include "tool/wrap/wrap.h"

/* What diagnostics call an input of ptxas. `architecture` may be NULL. */
typedef const char *InputNamer(Arena *arena, const char *path, const char *architecture);

/* Takes wrap->command as one of ptxas, rewrites its inputs and runs it. */
void ptxas_run_on_rewritten(Wrap *wrap, InputNamer *name_of);

#endif
