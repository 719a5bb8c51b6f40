/* "Did you mean": the nearest of some known words to a mistyped one. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/arena.h"

/* Set `typed`, then offer each known word. */
typedef struct {
    Text typed;
    const char *best; /* NULL while nothing is near enough */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *known);
/* "; did you mean 'x'?", or "". */
const char *suggestion_phrase(Arena *arena, const Suggestion *suggestion);

#endif
