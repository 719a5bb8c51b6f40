/* Running the steps of step/steps.def. */
#ifndef API_STEPS_H
#define API_STEPS_H

#include "step/step.h"

/* The passes that the options ask for, then every check of a single module. */
void steps_run(Rewrite *rewrite);

#endif
