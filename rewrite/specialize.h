/* Undoes the work of the specialize pass. */
#ifndef REWRITE_SPECIALIZE_H
#define REWRITE_SPECIALIZE_H

#include "tree/tree.h"

/* False, with nothing changed, if the kernel has no versions or has lost its original body. */
bool versions_remove(Module *module, Function *kernel);

#endif
