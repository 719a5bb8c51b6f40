/* The verifier between the passes, in the builds that the tests use. */
#ifndef CHECK_EACH_PASS_H
#define CHECK_EACH_PASS_H

#include "step/step.h"

#ifndef VERIFY_EACH_PASS
#define VERIFY_EACH_PASS 0
#endif

/* Reports an error if the verifier refuses the module as it is now, and takes it as it was read. */
void verify_after_pass(Rewrite *rewrite, const char *pass);

#endif
