/* What each figure is called. */
#ifndef TOOL_VERIFY_FIGURE_WORDS_H
#define TOOL_VERIFY_FIGURE_WORDS_H

#include "contract/rule.h"
#include "tool/toolchain/usage.h"

typedef struct {
    const char *key;     /* in JSON */
    const char *heading; /* of a column */
    const char *unit;    /* after a number, in a sentence */
    const char *watched; /* in --fail-on, or NULL */
    Setting limit;       /* in a .budget rule; SETTING_COUNT if it has none */
} FigureWords;

extern const FigureWords figure_words[FIGURE_COUNT];

/* The value as a table shows it: "40", "75%", or "" if the function has none. `function` may be NULL. */
const char *figure_text(Arena *arena, const FunctionUsage *function, Figure figure);

#endif
