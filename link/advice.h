/* Parties and contracts in words, and the rules that would make parties agree. */
#ifndef LINK_ADVICE_H
#define LINK_ADVICE_H

#include "link/members.h"

typedef VECTOR(const Member *) MemberList;

/* ".abi_preserve 8 .abi_preserve_control 2", or "no contract". */
const char *abi_text(Arena *arena, Abi abi);
/* "'mat::eval(float)'", or "prototype 0 of 'trace'". */
const char *party_text(Arena *arena, const Party *party);

/* The exact pattern for a party's name: a C++ name in quotes, and a clone's or thunk's function. */
const char *party_pattern(Arena *arena, const Party *party);
/* A rule for the party with this pattern, up to the directives. */
const char *party_rule(Arena *arena, const Party *party, const char *pattern);

/* Adds notes with the rules that give all the members one contract. `diagnostic` may be NULL. */
void advise(Arena *arena, Diagnostics *diagnostics, Diagnostic *diagnostic, const MemberList *members);

#endif
