/* New registers for the instructions that a pass adds. */
#ifndef REWRITE_TEMPORARIES_H
#define REWRITE_TEMPORARIES_H

#include "tree/tree.h"

enum { TEMPORARY_WIDTHS = 3 };

/* Set `module`, and `stem` if a name is known to be free.
 * One serves any number of functions, each of them once. */
typedef struct {
    Module *module;
    NameId stem;
    uint32_t used[TEMPORARY_WIDTHS];
} Temporaries;

/* A register of 16, 32 or 64 bits that nothing else in the function names. */
Operand temporary_new(Temporaries *temporaries, unsigned bits);
/* Declares those made since the last call at the top of the body, and carries out its insertions. */
void temporaries_finish(Temporaries *temporaries, Function *function);

#endif
