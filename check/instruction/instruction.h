/* The `instruction` diagnostic. */
#ifndef CHECK_INSTRUCTION_INSTRUCTION_H
#define CHECK_INSTRUCTION_INSTRUCTION_H

#include "check/declared.h"
#include "step/step.h"

/* Returns whether every instruction of its shape is right. The operands of a call are not looked at. */
bool instruction_check(Rewrite *rewrite, const Resolved *resolved);

#endif
