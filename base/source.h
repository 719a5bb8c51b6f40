/* Input text, and the way from an offset in it to a line and column. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/vector.h"

typedef struct {
    uint32_t start, end;
} Span;

typedef struct {
    uint32_t line, line_start;
} LineMark;

typedef struct {
    const char *name;
    const char *text; /* text[size] is a NUL */
    uint32_t size;
    Arena *arena;
    VECTOR(LineMark) marks; /* built as far as a location was asked for */
} Source;

/* A place in a file. Any tail of the fields may be zero: no excerpt, no column, no line, no file. */
typedef struct {
    const char *file;
    uint32_t line, column; /* from 1; columns count bytes */
    Text excerpt;          /* the line, or a window of it */
    uint32_t caret, width; /* what to underline in the excerpt */
    bool cut_before, cut_after;
} Location;

/* `bytes` is borrowed, must be followed by a NUL, and is at most MAX_MODULE_SIZE long. A leading
 * byte-order mark and trailing NULs are dropped. */
Source *source_new(Arena *arena, const char *name, Text bytes);

static inline Text source_text(const Source *source, Span span) {
    return (Text){source->text + span.start, span.end - span.start};
}

/* Lines end at LF, as ptxas counts them. The result borrows from the source. */
Location source_locate(Source *source, Span span);
/* The whole of a line, from 1, less its ending. Empty at the end of the text if there is none. */
Span source_line(Source *source, uint32_t line);
/* "\n", "\r\n" or "\r": what the first line ends in. */
Text source_line_ending(const Source *source);

/* A copy that outlives the source. */
Location location_copy(Arena *arena, Location location);

#endif
