#include "lexer/lexer.h"

/*!include:re2c "patterns.inc" */

typedef const unsigned char *Cursor;

/* As in ptxas, a bare CR does not end a line. */
static Cursor line_end(Cursor cursor) {
    return (Cursor)strchrnul((const char *)cursor, '\n');
}

/* NULL if it is never closed. Comments do not nest. */
static Cursor comment_end(Cursor cursor) {
    const char *close = strstr((const char *)cursor, "*/");
    return close ? (Cursor)close + 2 : NULL;
}

/* NULL if it is never closed. */
static Cursor free_text_end(Cursor cursor) {
    static const char word[] = ".source_end";
    for (const char *end = (const char *)cursor; (end = strstr(end, word));) {
        bool stands_alone = isspace((unsigned char)end[-1]);
        end += strlen(word);
        if (stands_alone && !isalnum((unsigned char)*end) && *end != '_')
            return (Cursor)end;
    }
    return NULL;
}

static Span span_between(const char *text, Cursor start, Cursor end) {
    return (Span){(uint32_t)(start - (Cursor)text), (uint32_t)(end - (Cursor)text)};
}

Token lexer_next(const char *text, uint32_t offset) {
    Cursor cursor = (Cursor)text + offset, marker, start;
#define TOKEN(kind) return (Token){span_between(text, start, cursor), kind}
    for (;;) {
        start = cursor;
        /*!re2c
        blank+                    { continue; }
        "//" | marker             { cursor = line_end(cursor); continue; }
        "/*"                      { cursor = comment_end(cursor);
                                    if (cursor) continue;
                                    cursor = start + strlen((const char *)start); TOKEN(TOKEN_OPEN_COMMENT); }
        register                  { TOKEN(TOKEN_REGISTER); }
        integer | "WARP_SZ"       { TOKEN(TOKEN_INTEGER); }
        float                     { TOKEN(TOKEN_FLOAT); }
        name modifier*            { TOKEN(TOKEN_WORD); }
        ".source_begin"           { cursor = free_text_end(cursor);
                                    if (cursor) TOKEN(TOKEN_FREE_TEXT);
                                    cursor = start + strlen((const char *)start); TOKEN(TOKEN_OPEN_TEXT); }
        modifier                  { TOKEN(TOKEN_DOTTED); }
        digit follow+             { TOKEN(TOKEN_BAD_NUMBER); }
        ["] [^"\x00]* ["]         { TOKEN(TOKEN_STRING); }
        ["]                       { cursor = line_end(cursor); TOKEN(TOKEN_OPEN_STRING); }
        [-+*/%&|^~!<>=?:;,@(){}[\]] { TOKEN(*start); }
        "<<"                      { TOKEN(TOKEN_SHIFT_LEFT); }
        ">>"                      { TOKEN(TOKEN_SHIFT_RIGHT); }
        "<="                      { TOKEN(TOKEN_LESS_EQUAL); }
        ">="                      { TOKEN(TOKEN_GREATER_EQUAL); }
        "=="                      { TOKEN(TOKEN_EQUAL); }
        "!="                      { TOKEN(TOKEN_NOT_EQUAL); }
        "&&"                      { TOKEN(TOKEN_LOGICAL_AND); }
        "||"                      { TOKEN(TOKEN_LOGICAL_OR); }
        "#"                       { cursor = line_end(cursor); TOKEN(TOKEN_PREPROCESSOR); }
        [\x00]                    { cursor = start; TOKEN(TOKEN_END); }
        [\x80-\xff]+              { TOKEN(TOKEN_STRAY); }
        *                         { TOKEN(TOKEN_STRAY); }
        */
    }
#undef TOKEN
}

Span lexer_next_comment(const char *text, uint32_t offset) {
    Cursor cursor = (Cursor)text + offset, marker, start;
    for (;;) {
        start = cursor;
        /*!re2c
        blank+        { continue; }
        "//" | marker { return span_between(text, start, line_end(cursor)); }
        "/*"          { cursor = comment_end(cursor); return span_between(text, start, cursor ? cursor : start); }
        *             { return span_between(text, start, start); }
        */
    }
}
