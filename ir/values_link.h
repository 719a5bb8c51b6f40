/* The second step of values_analyse: each read of a register is tied to the value that it sees. */
#ifndef IR_VALUES_LINK_H
#define IR_VALUES_LINK_H

#include "ir/value_graph.h"

void values_link(ValueGraph *graph, Arena *arena);

#endif
