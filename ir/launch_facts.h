/* What the sizes of a launch say of the special registers. */
#ifndef IR_LAUNCH_FACTS_H
#define IR_LAUNCH_FACTS_H

#include "ir/facts.h"
#include "tree/tree.h"

/* Of %ntid, %tid, %nctaid and %ctaid. A size of 0 is any that a GPU allows. */
void facts_set_launch(Arena *arena, Facts *facts, Module *module, const uint32_t block[3],
                      const uint32_t grid[3]);

#endif
