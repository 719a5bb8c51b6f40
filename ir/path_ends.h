/* The instructions that nothing runs after, as far as declarations tell. */
#ifndef IR_PATH_ENDS_H
#define IR_PATH_ENDS_H

#include "tree/symbols.h"

/* For each symbol, by index: whether it or what it is an alias of is .noreturn, or is __assertfail. */
bool *noreturn_symbols(Arena *arena, const Module *module, const Symbols *symbols);
/* The call at this statement of the caller's body, or NULL. */
const Call *call_at(const Symbol *caller, uint32_t statement);
/* Whether the statement has no guard, and is a trap, an exit or a call that is said not to return. */
bool ends_path(const Module *module, const bool *noreturn, const Symbol *symbol, uint32_t statement);

#endif
