/* The one table of options, from which parsing and help both come. */
#ifndef TOOL_CLI_OPTIONS_H
#define TOOL_CLI_OPTIONS_H

#include "tool/session/invocation.h"

typedef struct Option {
    const char *name;     /* without dashes; NULL if it has only a letter */
    char letter;          /* or 0 */
    const char *argument; /* FILE, DIR, LIST and so on; NULL for a flag */
    unsigned commands;
    const char *help;
    /* Returns NULL, or what is wrong with the value. */
    const char *(*apply)(Invocation *invocation, const struct Option *option, const char *value);
    size_t field; /* where in the Invocation a plain value goes */
} Option;

extern const Option options[];
extern const size_t option_count;
/* "--name", or "-x" if it has only a letter. */
const char *option_spelling(Arena *arena, const Option *option);

/* The invocation must not move afterwards. */
void invocation_init(Invocation *invocation, Arena *arena, const Command *command, const char *program);

typedef enum { PARSED_RUN, PARSED_HELP, PARSED_WRONG } Parsed;

/* arguments[0] is skipped. What is wrong goes to invocation->diagnostics. */
Parsed options_parse(Invocation *invocation, int count, char **arguments);

#endif
