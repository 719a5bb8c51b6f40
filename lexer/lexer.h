/* The scanner. Its text holds no NUL but the one that ends it. */
#ifndef LEXER_LEXER_H
#define LEXER_LEXER_H

#include "base/source.h"

/* Punctuation of one character is that character. */
typedef enum {
    TOKEN_END,
    TOKEN_REGISTER = 128, /* %r12, %rd7 */
    TOKEN_WORD,           /* any other name, with the dotted words that touch it: f, %tid.x, mov.u32 */
    TOKEN_DOTTED,         /* .reg */
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_FREE_TEXT, /* from .source_begin to .source_end, which hold a program in another language */
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_LOGICAL_AND,
    TOKEN_LOGICAL_OR,
    /* Faults */
    TOKEN_STRAY,
    TOKEN_BAD_NUMBER,
    TOKEN_OPEN_COMMENT,
    TOKEN_OPEN_STRING,
    TOKEN_OPEN_TEXT,
    TOKEN_PREPROCESSOR,
    TOKEN_KIND_COUNT
} TokenKind;

/* As two whole words, it is returned in registers with no trip through memory. */
typedef struct {
    _Alignas(uint64_t) Span span;
    int kind;
} Token;

/* The first token at or after `offset`. */
Token lexer_next(const char *text, uint32_t offset);
/* The first comment or line marker at or after `offset`; or an empty span if a token comes first. */
Span lexer_next_comment(const char *text, uint32_t offset);

/* The register or number that starts at `offset`, or TOKEN_END. It is the token that lexer_next gives
 * only if what follows it cannot go on a word or a number. */
Token lexer_simple_leaf(const char *text, uint32_t offset);

enum { SHORT_WORD_ROOM = 16 };

/* Bytes packed into two numbers, which are equal only if the bytes are. */
typedef struct {
    uint64_t low, high;
    uint32_t length;
} ShortWord;

/* What stands before the first space, control byte or semicolon; or nothing, if none comes soon.
 * It reads SHORT_WORD_ROOM bytes. */
ShortWord lexer_short_word(const char *text);

/* Tables are much of some modules, so a run of their numbers is one token. Each returns where the run
 * that starts at `offset` ends, or `offset` if there is none. A run holds no comment. */
uint32_t lexer_initializer_run(const char *text, uint32_t offset); /* 1, -2, 0f3F800000 */
uint32_t lexer_data_run(const char *text, uint32_t offset);        /* .b8 1, 2 .b32 3 */

static inline bool token_is_identifier(Token token) {
    return token.kind == TOKEN_REGISTER || token.kind == TOKEN_WORD;
}

#endif
