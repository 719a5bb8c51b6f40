/* A place in a body. Few gates depend on what a name is, so the scopes catch up only when they are asked. */
#ifndef CHECK_GATES_PLACE_H
#define CHECK_GATES_PLACE_H

#include "check/declared.h"
#include "check/gates/feature_scan.h"
#include "tree/scope.h"

typedef struct {
    FeatureScan *scan;
    Function *function;
    Statement *statement; /* moves only forwards within a function */
    ScopeWalker *walker;
    Function *entered;
    Statement *unwalked;
    VECTOR(Declared) names;
    VECTOR(const Declared *) by_node;
} BodyPlace;

/* The declaration that the function has for a name at this place, or NULL. */
Statement *place_declaration(BodyPlace *place, const Operand *identifier);
/* The instruction there, with as much of its names as tells one signature from another. It holds until
 * the next call. */
Resolved place_resolve(BodyPlace *place);

#endif
