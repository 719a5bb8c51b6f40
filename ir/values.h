/* Works out a function's value graph from facts. */
#ifndef IR_VALUES_H
#define IR_VALUES_H

#include "ir/analyser.h"
#include "ir/value_graph.h"

/* Valid until the next call. It has no values if the flow is `obscure`. */
const ValueGraph *values_analyse(Analyser *analyser, Function *function, Premises premises);

#endif
