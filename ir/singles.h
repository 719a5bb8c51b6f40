/* The declarations that the copies of a body share with it. A variable in memory would double in size if it
 * were declared again, and a second prototype would shift the numbers by which rules name them. */
#ifndef IR_SINGLES_H
#define IR_SINGLES_H

#include "ir/analyser.h"

/* How many statements the single that starts here has, with its label; or 0. */
uint32_t single_length(const Statement *statement);
/* The index after the declarations with which the body starts. */
uint32_t prologue_end(const Module *module, const Function *function);
/* One of those that hides a parameter or a special register, or NULL. */
const Statement *prologue_hider(Analyser *analyser, const Function *function);
/* Moves all other singles there, in order. One whose name also means something else gets a new one. */
void hoist_singles(Analyser *analyser, Function *function);

#endif
