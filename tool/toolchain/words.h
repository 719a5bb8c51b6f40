/* Command lines as lists of words. */
#ifndef TOOL_TOOLCHAIN_WORDS_H
#define TOOL_TOOLCHAIN_WORDS_H

#include "base/vector.h"

/* Each takes a list that ends in NULL. */
typedef const char *const *Words;

/* Splits at blanks, with a shell's quotes and backslashes but none of its expansions. */
const char **words_split(Arena *arena, const char *line);
/* The same for NVIDIA's --options-file, in which ' is no quote. */
const char **words_of_option_file(Arena *arena, const char *text);
/* The line that words_split would take apart into these. */
const char *words_join(Arena *arena, Words words, size_t count);

size_t words_count(Words words);
/* The index of "--", or the count if there is none. */
size_t words_end_of_options(Words words);
/* A copy with `count` words inserted before index `at`. */
const char **words_insert(Arena *arena, Words words, size_t at, Words inserted, size_t count);

bool words_have(Words words, const char *word);
/* The first of `wanted` that is among the words, or NULL. */
const char *words_have_any(Words words, Words wanted);
/* The word after the last `option`, or NULL. */
const char *words_value(Words words, const char *option);

#define WORDS(...) ((Words)(const char *const[]){__VA_ARGS__, NULL})

#endif
