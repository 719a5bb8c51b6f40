/* The first step of values_analyse: statements become values, whose sources are still registers. */
#ifndef IR_VALUES_READ_H
#define IR_VALUES_READ_H

#include "ir/analyser.h"
#include "ir/value_graph.h"

void values_read(ValueGraph *graph, Analyser *analyser, Function *function);

#endif
