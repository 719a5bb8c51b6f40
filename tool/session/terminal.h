/* Standard error: diagnostics, in colour on a terminal, and the progress bar. One thread at a time. */
#ifndef TOOL_SESSION_TERMINAL_H
#define TOOL_SESSION_TERMINAL_H

#include "tool/batch/batch.h"

extern const Observer terminal_observer;

/* Takes the progress bar away first. It allocates nothing. */
void terminal_print(Text text);

#endif
