/* Kernels that ptxas assembles and no GPU can launch, or that a rewrite made worse. */
#ifndef TOOL_VERIFY_LAUNCH_H
#define TOOL_VERIFY_LAUNCH_H

#include "tool/verify/trial.h"

/* By the figures of an accepted trial, and those before it if it was compared. */
void launch_check(Job *job, const Trial *trial);
/* What the text alone shows. It is told once for a module, and launch_check leaves it out. */
void launch_check_text(Job *job);

#endif
