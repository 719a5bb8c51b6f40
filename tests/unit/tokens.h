/* What formatting must keep, as text that can be compared. The unit tests and the fuzzer share it. */
#ifndef TESTS_UNIT_TOKENS_H
#define TESTS_UNIT_TOKENS_H

#include "lexer/lexer.h"

/* One a line. "mov .u32" is "mov.u32", and semicolons are left out, since a declaration may lack its own. */
static inline Text listed_tokens(Arena *arena, const char *text) {
    Buffer tokens = {0};
    for (Token token = lexer_next(text, 0); token.kind != TOKEN_END;
         token = lexer_next(text, token.span.end)) {
        if (token.kind == ';')
            continue;
        buffer_append(arena, &tokens, token.kind == TOKEN_DOTTED ? TEXT("") : TEXT("\n"));
        buffer_append(arena, &tokens, (Text){text + token.span.start, token.span.end - token.span.start});
    }
    return buffer_text(arena, &tokens);
}

/* One a line, less their spaces. */
static inline Text listed_comments(Arena *arena, const char *text) {
    Buffer comments = {0};
    for (uint32_t at = 0; text[at];) {
        Span comment = lexer_next_comment(text, at);
        for (uint32_t i = comment.start; i < comment.end; i++)
            if (!strchr(" \t\r\n\f\x1a", text[i]))
                VECTOR_PUSH(arena, &comments, text[i]);
        if (comment.start < comment.end)
            VECTOR_PUSH(arena, &comments, '\n');
        at = comment.start < comment.end ? comment.end : lexer_next(text, at).span.end;
    }
    return buffer_text(arena, &comments);
}

#endif
