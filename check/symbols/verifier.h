/* What the parts of the verifier share as it goes through a module. */
#ifndef CHECK_SYMBOLS_VERIFIER_H
#define CHECK_SYMBOLS_VERIFIER_H

#include "check/symbols/table.h"
#include "step/step.h"

typedef struct {
    Rewrite *rewrite;
    Module *module;
    Arena *arena;
    SymbolTable *table;
    const Function *function; /* the definition that is being read, or NULL */
} Verifier;

/* declare.c */
void declare_variables(Verifier *verifier, const Statement *statement, DeclaredPlace place);
void declare_label(Verifier *verifier, const Statement *label);
void declare_function(Verifier *verifier, const Statement *statement);

/* uses.c: never NULL. */
const Declared *resolve_use(Verifier *verifier, const Statement *statement, const Operand *identifier);

#endif
