/* Warns of a promised block that was most likely written in the wrong order. */
#ifndef REWRITE_BLOCK_SHAPE_H
#define REWRITE_BLOCK_SHAPE_H

#include "ir/kernel_traits.h"
#include "ir/launch_bounds.h"
#include "rewrite/apply_rule.h"

/* That is one which is wide only where the kernel never looks. The rule has it as .reqntid, or as .ntid
 * beside .only. */
void check_block_shape(Rewrite *rewrite, const Rule *rule, const Function *kernel, Traits traits, Dim3 block);

#endif
