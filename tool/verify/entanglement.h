/* Which functions of a module bear on each other's figures. When in doubt, they do. */
#ifndef TOOL_VERIFY_ENTANGLEMENT_H
#define TOOL_VERIFY_ENTANGLEMENT_H

#include "tree/symbols.h"

typedef VECTOR(const Symbol *) SymbolList;
typedef VECTOR(SymbolList) RootGroups;

/* False if any function may bear on any other, or ptxas might refuse the whole and take each part. */
bool module_comes_apart(const Module *module, const Symbols *symbols);

/* The kernels, and the functions that no kernel reaches, in groups that must be assembled together.
 * `copies_callees` is as for outline_of. */
RootGroups entangled_roots(Arena *arena, const Module *module, const Symbols *symbols, bool copies_callees);

#endif
