/* Telling, from a look at a file, that it was typed in the wrong place of a command line. */
#ifndef TOOL_SESSION_FILE_GUESS_H
#define TOOL_SESSION_FILE_GUESS_H

#include <stdbool.h>

/* Whether the file holds PTX or a binary, which no report may replace. */
bool holds_code(const char *path);
/* Whether the file holds what a person wrote, which no output of another kind may replace. */
bool holds_contract(const char *path);
bool holds_source(const char *path);
/* Whether the word can only be meant as an input: code, a directory, a @LIST or a missing *.ptx. */
bool names_an_input(const char *word);

#endif
