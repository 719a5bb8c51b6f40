/* Does to a copy of a body what a compiler would, had it known the launch. */
#ifndef REWRITE_SPECIALIZE_BODY_H
#define REWRITE_SPECIALIZE_BODY_H

#include "ir/analyser.h"
#include "ir/facts.h"
#include "step/step.h"

/* `where` is what each remark starts with. */
void specialize_body(Rewrite *rewrite, Analyser *analyser, Function *copy, const Facts *facts,
                     const char *where);

#endif
