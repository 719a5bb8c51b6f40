/* One line of a profile. */
#ifndef TOOL_TUNE_LOG_LINE_H
#define TOOL_TUNE_LOG_LINE_H

#include "tool/tune/launches.h"

typedef struct {
    Text kernel;
    uint64_t weight;
    int64_t ntid, nctaid; /* as size_pack gives them */
    struct {
        Place place;
        int64_t value;
    } parameters[MAX_COLUMNS - FIRST_PARAMETER_COLUMN];
    unsigned parameter_count;
    bool is_clean; /* only space follows its last value */
} LogLine;

typedef enum { LINE_READ, LINE_DAMAGED, LINE_NEWER } LineVerdict;

/* `text` is what follows the mark, up to the end of the line or the next mark. */
LineVerdict log_line_read(Text text, LogLine *line);

#endif
