/* Which inputs can be linked together. Modules that define one strong visible name are variants of
 * each other, and a program holds only one of them. */
#ifndef LINK_PROGRAMS_H
#define LINK_PROGRAMS_H

#include "link/summary.h"

/* Past this many programs, each module that is in none of them is taken alone. */
enum { MAX_PROGRAMS = 64 };

typedef VECTOR(size_t) Program; /* indexes of summaries, in rising order */
typedef VECTOR(Program) Programs;

/* For each target of the inputs, the nearest variants that it can run and the other modules that are no
 * newer. Variants for one target take turns. No program is part of another, so without variants there is
 * one. A summary may be NULL. */
Programs link_programs(Arena *arena, Summary *const *summaries, size_t count);

#endif
