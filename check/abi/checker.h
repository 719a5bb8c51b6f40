/* What the ABI checks share. */
#ifndef CHECK_ABI_CHECKER_H
#define CHECK_ABI_CHECKER_H

#include "check/abi/advice.h"
#include "check/abi/programs.h"

/* What has been said so far of a member. It is said once, however many programs hold the member. */
typedef struct {
    Severity of_pair, of_signature;
    bool is_disputed;                 /* it is on either side of a pair that disagrees */
    bool met_definition, met_partner; /* in some program that holds it */
    const Member *receiver;           /* a function in no input, to which its address is passed */
} Findings;

typedef struct {
    Arena *words; /* for the text of one message */
    Diagnostics *diagnostics;
    Members members;
    Adviser adviser;    /* for the present program */
    Findings *findings; /* by member */
    bool *at_fault;     /* by module */
} Checker;

static inline Findings *findings_of(const Checker *checker, const Member *member) {
    return &checker->findings[member - checker->members.items];
}

/* What became of the diagnostic that was raised when there were this many errors. */
static inline Severity severity_since(const Checker *checker, size_t errors) {
    return checker->diagnostics->errors > errors ? SEVERITY_ERROR : SEVERITY_WARNING;
}

/* Compares address-taken functions with the prototypes of their signature. `arena` is for this call. */
void check_signatures(Checker *checker, Arena *arena, const Program *program);
/* For what no program could be seen to agree with. It runs after every program has been checked. */
void check_external(Checker *checker, const Programs *programs);

#endif
