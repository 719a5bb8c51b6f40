/* The last step of values_analyse: each value gets its range, origin and reach. */
#ifndef IR_VALUES_SOLVE_H
#define IR_VALUES_SOLVE_H

#include "ir/value_graph.h"

void values_solve(ValueGraph *graph, Arena *arena);

#endif
