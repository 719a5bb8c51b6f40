/* An instruction's operands against its signatures. */
#ifndef CHECK_INSTRUCTION_MATCH_H
#define CHECK_INSTRUCTION_MATCH_H

#include "check/instruction/fit.h"

enum { MAX_OPERANDS = 16 };

typedef struct {
    unsigned count; /* of operands, without the guard */
    bool fits;
    const OperandSpec *chosen[MAX_OPERANDS]; /* if it fits: what each operand was taken for */
    /* If not: the misfit of the attempt that got furthest, and all that might have stood in that place.
     * There is none if no signature has that many operands. */
    Misfit misfit;
    const OperandSpec *choices;
    unsigned progress;
} Match;

/* The instruction has a form. */
Match operands_match(Fitter *fitter);

/* Whether an operand, or a part of one, was taken for one of these names, which spaces separate. */
bool match_has(const Match *match, const char *names);

#endif
