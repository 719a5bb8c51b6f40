/* Which inputs can be linked together. Modules that define one strong visible name are variants of
 * each other, and a program holds only one of them. */
#ifndef CHECK_ABI_PROGRAMS_H
#define CHECK_ABI_PROGRAMS_H

#include "check/abi/summary.h"

typedef VECTOR(size_t) Program; /* indexes of summaries, in rising order */

typedef struct {
    VECTOR(Program) all;
    /* Many variants make quadratic work, so past a limit each module that is left is taken alone. This
     * many of the last programs are such modules, and may have been parted from others. */
    size_t cut_off;
} Programs;

/* For each target of the inputs, the nearest variants that it can run and the other modules that are no
 * newer. Variants for one target take turns. Without variants there is one program. A summary may be
 * NULL. */
Programs link_programs(Arena *arena, Summary *const *summaries, size_t count);

#endif
