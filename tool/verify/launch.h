/* Kernels that ptxas assembles and no GPU can launch, or that a rewrite made worse. */
#ifndef TOOL_VERIFY_LAUNCH_H
#define TOOL_VERIFY_LAUNCH_H

#include "tool/verify/trial.h"

/* By the figures of an accepted trial, and those before it if it was compared. */
void launch_check(Job *job, const Trial *trial);
/* By the text alone, where there are no figures. */
void launch_check_text(Job *job);

#endif
