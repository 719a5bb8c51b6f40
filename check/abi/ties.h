/* Which members must have one contract, through any chain of bonds, public names and signatures. */
#ifndef CHECK_ABI_TIES_H
#define CHECK_ABI_TIES_H

#include "check/abi/members.h"
#include "check/abi/programs.h"
#include "check/abi/sets.h"

typedef enum { TIE_SIGNATURES_IN_CALLS, TIE_ALL_SIGNATURES } SignatureTies;

/* Sets of members, by index. Those outside the program are each alone. */
size_t *ties_find(Arena *arena, const Members *members, const Program *program, SignatureTies which);

/* `firsts` has, for each key, the first member that had it, plus 1. NO_NAME ties nothing. */
void tie_by_key(size_t *sets, size_t *firsts, NameId key, size_t member);

#endif
