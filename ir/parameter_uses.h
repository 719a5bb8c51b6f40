/* The parameters of a kernel whose values, if they were known, would let its code be simpler. */
#ifndef IR_PARAMETER_USES_H
#define IR_PARAMETER_USES_H

#include "ir/analyser.h"

/* In rising order of worth. */
enum {
    USE_BRANCH = 1,  /* parameters and launch sizes alone decide a branch or a guard */
    USE_LOOP = 2,    /* it is a loop's bound, step or count */
    USE_DIVISOR = 4, /* parameters and launch sizes alone give a divisor */
};

typedef struct {
    uint32_t index, offset;
    bool is_field;  /* of a struct or an array; otherwise the offset is 0 */
    Directive type; /* of a scalar as declared, and of a field as loaded */
    unsigned uses;
} ParameterUse;

typedef VECTOR(ParameterUse) ParameterUses;

/* The most valuable come first. Fields do not overlap, and each is aligned to its size. */
ParameterUses parameter_uses(Arena *arena, Analyser *analyser, Function *kernel);
/* For qsort: by index, then by offset, and then the widest first. */
int parameter_use_compare_places(const void *a, const void *b);

#endif
