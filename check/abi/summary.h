/* What the ABI checks need to know of a module, in a form that outlives it. */
#ifndef CHECK_ABI_SUMMARY_H
#define CHECK_ABI_SUMMARY_H

#include "base/diagnostic.h"
#include "tree/symbols.h"

/* How a function or prototype came by its .abi_preserve directives. */
typedef struct AbiOrigin {
    bool by_rule, by_glob;
} AbiOrigin;

typedef struct Summary Summary;

/* The result is wholly in `arena`. `origins` has an entry for each Function, or is NULL. */
Summary *summary_of(Arena *arena, Module *module, const Symbols *symbols, const AbiOrigin *origins);

#endif
