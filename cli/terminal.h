/* Standard error: diagnostics, in colour on a terminal, and the progress bar. One thread at a time. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "driver/batch.h"

extern const Observer terminal_observer;

/* Takes the progress bar away first. It allocates nothing. */
void terminal_print(Text text);

#endif
