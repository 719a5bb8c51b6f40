/* What a form asks for, in words. */
#ifndef CHECK_INSTRUCTION_WANTED_H
#define CHECK_INSTRUCTION_WANTED_H

#include "check/instruction/match.h"

/* "a 32-bit register", for a match that has a misfit. */
const char *wanted_phrase(Arena *arena, const Fitter *fitter, const Match *match);
/* "3 operands (d, a, b)" */
const char *signatures_phrase(Arena *arena, const Signature *signatures);
/* "a", "a or b", "a, b or c" */
const char *list_phrase(Arena *arena, const Strings *items, const char *conjunction);

#endif
