#include "base/spelling.h"

#include <ctype.h>

enum { LONGEST_WORD = 63 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(Text a, Text b) {
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], diagonal) + 1);
        }
    }
    return row[b.length];
}

static bool has_two_swapped(Text a, Text b) {
    size_t at = 0;
    while (at < a.length && at < b.length && a.data[at] == b.data[at])
        at++;
    return a.length == b.length && at + 2 <= a.length && a.data[at] == b.data[at + 1] &&
           a.data[at + 1] == b.data[at] && text_equals(text_after(a, at + 2), text_after(b, at + 2));
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    Text word = text_of(known);
    if (word.length > LONGEST_WORD || suggestion->typed.length > LONGEST_WORD)
        return;
    size_t distance = has_two_swapped(suggestion->typed, word) ? 1 : edit_distance(suggestion->typed, word);
    if (distance <= (word.length + 2) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

const char *suggestion_phrase(Arena *arena, const Suggestion *suggestion) {
    return suggestion->best ? arena_format(arena, "; did you mean '%s'?", suggestion->best) : "";
}
