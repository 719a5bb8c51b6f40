#include "emit/comments.h"

#include "lexer/lexer.h"

bool next_comment(const Source *source, uint32_t *offset, uint32_t end, Comment *comment) {
    while (*offset < end) {
        Span span = lexer_next_comment(source->text, *offset);
        if (span.start >= end)
            break;
        if (span.start == span.end) {
            *offset = lexer_next(source->text, span.start).span.end;
            continue;
        }
        Text text = source_text(source, span), gap = source_text(source, (Span){*offset, span.start});
        while (strchr(" \t\r\f\x1a", text.data[text.length - 1]))
            text.length--;
        *comment = (Comment){text, !*offset || text.data[0] == '#' || memchr(gap.data, '\n', gap.length),
                             !text_starts_with(text, TEXT("/*"))};
        *offset = span.end;
        return true;
    }
    return false;
}
