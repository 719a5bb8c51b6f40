/* Where the addresses of functions go, as far as plain copies show. */
#ifndef CHECK_ABI_TRACE_H
#define CHECK_ABI_TRACE_H

#include "tree/scope.h"
#include "tree/symbols.h"

typedef struct {
    const Call *call;
    const Symbol *function; /* whose address the pointer always is */
    bool is_argument;       /* the pointer is passed, not called */
} Trace;

typedef VECTOR(Trace) Traces;

/* For the caller's indirect calls and all its arguments, in order. */
Traces trace_calls(Arena *arena, Module *module, const Symbols *symbols, ScopeWalker *scope,
                   const Symbol *caller);

#endif
