/* New code for a module, written as PTX text. The text must be sound, and hold no run of numbers. */
#ifndef REWRITE_SNIPPET_H
#define REWRITE_SNIPPET_H

#include "tree/tree.h"

/* Queues instructions, labels, braces and declarations, as edit_insert_before does. */
void snippet_insert(Arena *scratch, Module *module, StatementList *list, uint32_t index, Text code,
                    Span origin);
/* The declaration of a function, which is not yet part of the module. */
Function snippet_declaration(Arena *scratch, Module *module, Text code, Span origin);

#endif
