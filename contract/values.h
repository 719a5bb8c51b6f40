/* What follows a keyword in a rule. Each call is false after an error. */
#ifndef CONTRACT_VALUES_H
#define CONTRACT_VALUES_H

#include "contract/line.h"
#include "contract/rule.h"

typedef struct {
    uint32_t lowest, highest, most_counts;
} Range;

/* In both, `word` has just been taken from the line. */
bool read_count(Line *line, Word word, const char *keyword, Range range, uint32_t *count);
bool read_counts(Line *line, Word word, const char *keyword, Range range, RuleValue *value);

bool read_target(Line *line, Target *target);
bool read_setting(Line *line, Setting setting, RuleValue *value);
bool read_index(Line *line, uint32_t *index);
/* The result is in the line's scratch arena, spelt as function_signature spells it. */
bool read_signature(Line *line, Text *signature);

#endif
