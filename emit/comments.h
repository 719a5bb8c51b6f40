/* Comments are not in the tree. They are found again between its tokens. */
#ifndef EMIT_COMMENTS_H
#define EMIT_COMMENTS_H

#include "base/source.h"

typedef struct {
    Text text;        /* less any space at its end */
    bool starts_line; /* nothing stands before it on its line */
    bool ends_line;   /* nothing may follow it on its line */
} Comment;

/* The next one from *offset, a token's edge, that starts before `end`. Moves *offset past it. */
bool next_comment(const Source *source, uint32_t *offset, uint32_t end, Comment *comment);

#endif
