/* Parties and contracts in words, and the rules that would make parties agree. */
#ifndef CHECK_ABI_ADVICE_H
#define CHECK_ABI_ADVICE_H

#include "check/abi/members.h"
#include "check/abi/programs.h"

typedef VECTOR(const Member *) MemberList;

/* ".abi_preserve 8 .abi_preserve_control 2", or "no contract". */
const char *abi_text(Arena *arena, Abi abi);
/* "'mat::eval(float)'", or "prototype 0 of 'trace'". */
const char *party_text(Arena *arena, const Party *party);

/* It is only declared, under a name that the driver or a runtime supplies. */
bool party_is_supplied(const Party *party);

/* The exact pattern for a party's name: a C++ name in quotes, and a clone's or thunk's function. */
const char *party_pattern(Arena *arena, const Party *party);
/* A rule for the party with this pattern, up to the directives. */
const char *party_rule(Arena *arena, const Party *party, const char *pattern);

/* Advice on one program. Set all but `models`. */
typedef struct {
    Arena *arena, *words; /* for the program, and for one message */
    Diagnostics *diagnostics;
    const Members *members;
    const Program *program;
    const Member **models; /* by member: whose contract it should take */
} Adviser;

/* Adds notes with the rules that give the members one contract, which all that are tied to them can have
 * too. `diagnostic` may be NULL. */
void advise(Adviser *adviser, Diagnostic *diagnostic, const MemberList *members);
void advise_removal(Diagnostics *diagnostics, Diagnostic *diagnostic, const Party *supplied);

#endif
