/* Rewrites the instructions of a function that its value graph shows to be simpler than they look. */
#ifndef REWRITE_SIMPLIFY_VALUES_H
#define REWRITE_SIMPLIFY_VALUES_H

#include "ir/values.h"
#include "rewrite/sequence.h"
#include "step/step.h"

typedef struct {
    Rewrite *rewrite;
    Analyser *analyser;
    Function *function;
    Temporaries *temporaries;
    const char *where; /* what each remark starts with */
    const ValueGraph *graph;
    size_t changes;
} Simplifier;

/* Statements keep their indexes until temporaries_finish. */
void simplify_values(Simplifier *simplifier);
/* Tells what the analysis could not follow. */
void remark_limits(const Simplifier *simplifier);
/* The mov of a constant value, in a type that its register takes. */
const Term *move_of_constant(Sequence *sequence, const Value *value);
/* Makes the statement run always, or never. */
void decide_guard(Simplifier *simplifier, Statement *statement, bool holds);

#endif
