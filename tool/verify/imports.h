/* Under --whole-program, a function that no input defines can never be linked. */
#ifndef TOOL_VERIFY_IMPORTS_H
#define TOOL_VERIFY_IMPORTS_H

#include "tool/verify/trial.h"

/* In the visit, for a job whose result is a Verified. */
void imports_note(Job *job);
/* After the batch, with its cubins. */
void imports_check(Batch *batch);

#endif
