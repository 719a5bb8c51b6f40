/* Which function an indirect call reaches, where copies of its address show that it is always one. */
#ifndef LINK_TRACE_H
#define LINK_TRACE_H

#include "tree/scope.h"
#include "tree/symbols.h"

/* For each of the caller's References.calls, that function or NULL. */
const Symbol **trace_calls(Arena *arena, Module *module, const Symbols *symbols, ScopeWalker *scope,
                           const Symbol *caller);

#endif
