/* The words of one line of a contract, however they were typed. */
#ifndef CONTRACT_LINE_H
#define CONTRACT_LINE_H

#include "base/diagnostic.h"

typedef struct {
    Source *source;
    Diagnostics *diagnostics;
    Arena *scratch;
    uint32_t at, end; /* what is left of it, less any comment and closing semicolon */
} Line;

typedef struct {
    Text text; /* less any quotes; empty if there is no word */
    Span span;
    bool quoted;
} Word;

/* Reports an error, and is false. */
#define line_error(line, ...)                                                                                \
    (diagnose_at((line)->diagnostics, DIAGNOSTIC_CONTRACT, (line)->source, __VA_ARGS__), false)

/* Takes the line that starts at *offset, and moves that to the next. False after an error. */
bool line_start(Line *line, uint32_t *offset);
bool line_is_over(Line *line);
/* Takes the mark if it comes next. */
bool line_accept(Line *line, char mark);
/* A keyword or a value, which ends at a space, a comma or "=". Such a mark is also a word alone. */
Word line_word(Line *line);
/* The same, but it also ends at "+" or ".". */
Word line_number(Line *line);
/* A pattern or a signature, which is in quotes or ends at a space. */
Word line_phrase(Line *line);

/* In any letter case, and with or without a leading dot. */
bool word_is(Word word, const char *keyword);
/* For a message: the word in quotes and cut short, or "the end of the line". */
const char *word_shown(const Line *line, Word word);

#endif
