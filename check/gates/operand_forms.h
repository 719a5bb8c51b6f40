/* Tests on an instruction's operands, for the rules of isa/instruction.h that have one. */
#ifndef CHECK_GATES_OPERAND_FORMS_H
#define CHECK_GATES_OPERAND_FORMS_H

#include "check/gates/feature_scan.h"
#include "isa/instruction.h"
#include "tree/scope.h"

/* A place in a body. Few instructions need scopes, so the walker catches up only when it is asked. */
typedef struct {
    FeatureScan *scan;
    Function *function;
    Statement *statement; /* moves only forwards within a function */
    ScopeWalker *walker;
    Function *entered;
    Statement *unwalked;
} BodyPlace;

/* The declaration that the function has for a name at this place, or NULL. */
Statement *place_declaration(BodyPlace *place, const Operand *identifier);
bool place_has_form(BodyPlace *place, OperandForm form);

#endif
