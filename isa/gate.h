/* What a feature asks of a module's header. */
#ifndef ISA_GATE_H
#define ISA_GATE_H

#include "isa/directive.h"
#include "isa/target.h"

/* A set of `a` and `f` targets. These are not ordered: sm_100a lacks things that sm_90a has. */
typedef uint16_t TargetSet;
enum {
    SM_90A = 1 << 0,
    SM_100A = 1 << 1,
    SM_103A = 1 << 2,
    SM_110A = 1 << 3, /* also under its first name, sm_101a */
    SM_120A = 1 << 4,
    SM_121A = 1 << 5,
    /* As in the manual, "or higher in the same family", which takes in the `a` targets. */
    SM_103F = 1 << 6 | SM_103A,
    SM_100F = 1 << 7 | SM_100A | SM_103F,
    SM_110F = 1 << 8 | SM_110A,
    SM_121F = 1 << 9 | SM_121A,
    SM_120F = 1 << 10 | SM_120A | SM_121F,
};

/* All zeros is open to every header. */
typedef struct {
    uint16_t version;     /* the lowest */
    uint16_t sm;          /* the lowest target */
    TargetSet only;       /* if not empty, the only targets */
    uint16_t withdrawn;   /* the first version without it, */
    uint16_t kept_below;  /* except on targets below this one */
    uint16_t waived_from; /* the lowest target that the gate does not concern */
    bool disputed;        /* some releases of ptxas do not enforce it */
} Gate;

/* For tables: {SINCE(7, 8), SM(90)}, {SINCE(8, 0), ONLY(SM_90A)}, {WITHDRAWN(6, 4), FROM_SM(70)}. */
#define SINCE(major, minor) .version = PTX(major, minor)
#define SM(number) .sm = (number)
#define ONLY(targets) .only = (targets)
#define WITHDRAWN(major, minor) .withdrawn = PTX(major, minor)
#define FROM_SM(number) .kept_below = (number)
#define BELOW_SM(number) .waived_from = (number)
#define DISPUTED .disputed = true
/* Later releases of ptxas refuse it under every header. */
#define DROPPED WITHDRAWN(1, 0), DISPUTED

/* The ways in which a header can fail a gate, as bits. */
enum { GATE_NEEDS_VERSION = 1, GATE_NEEDS_TARGET = 2, GATE_WITHDRAWN = 4 };

/* 0 if the header passes. A target newer than this release gets the benefit of any doubt. */
unsigned gate_failures(Gate gate, Version version, Target target);
/* Whether a version newer than the tables may let this `a` or `f` target through. Versions have widened
 * such sets before, though never to a plain target, nor what sm_90a alone has. */
bool gate_may_have_widened(Gate gate, Version version, Target target);
bool gate_is_open(Gate gate);
/* Whether `strong` refuses every header that `weak` does, so that there is no need to mention `weak`. */
bool gate_covers(Gate strong, Gate weak);
/* "sm_80 or higher", "sm_90a", or "sm_100f, sm_110f or sm_120a". */
const char *gate_targets_text(Arena *arena, Gate gate);

/* Of the word alone, wherever it stands. Any NameId may be given. */
Gate directive_gate(uint32_t name);

#endif
