/* Which values would be constants if a kernel's arguments and launch sizes were. */
#ifndef IR_FIXED_VALUES_H
#define IR_FIXED_VALUES_H

#include "ir/value_graph.h"

typedef struct Dependence {
    ValueId source, user;
    struct Dependence *next_source, *next_user;
} Dependence;

typedef struct {
    /* A merge depends on its inputs, and on the branch that chooses among them. */
    Dependence *sources, *users;
    uint32_t block;
    uint32_t loose_sources;
    bool is_fixed;
} Fixity;

/* One for each value. The graph follows arguments, and its only facts are the bounds of the launch sizes. */
Fixity *fixed_values(Arena *arena, const ValueGraph *graph);

#endif
