/* What a call and its callee have in common, as text: "b32(b64,b8[16])". */
#ifndef CHECK_ABI_SIGNATURE_H
#define CHECK_ABI_SIGNATURE_H

#include "tree/tree.h"

/* The result or "void", then the parameters, each by size only. Followed by a NUL. */
Text function_signature(Arena *arena, const Module *module, const Function *function);

/* The signature less a trailing "b8[]", or empty if it has none. */
Text signature_without_varargs(Arena *arena, Text signature);

#endif
