#include "lexer/lexer.h"

/*!include:re2c "patterns.inc" */

typedef const unsigned char *Cursor;

/* Each returns the end of what stands at the cursor, or NULL if that is something else. */

static inline Cursor number_end(Cursor cursor) {
    Cursor marker;
    /*!re2c
    "-"? (integer | float) { return cursor; }
    *                      { return NULL; }
    */
}

static inline Cursor data_line_end(Cursor cursor) {
    Cursor marker;
    /*!re2c
    (".b8" | ".b32" | ".b64") [ \t]+ integer ("," [ \t]* integer)* { return cursor; }
    *                                                              { return NULL; }
    */
}

static inline Cursor after_blanks(Cursor cursor) {
    while (*cursor == ' ' || *cursor == '\n' || *cursor == '\t' || *cursor == '\r')
        cursor++;
    return cursor;
}

/* A number belongs to a run only once what follows shows that it starts no expression. */

uint32_t lexer_initializer_run(const char *text, uint32_t offset) {
    Cursor end = (Cursor)text + offset;
    for (Cursor next = end, number; (number = number_end(next)); next = after_blanks(next + 1)) {
        next = after_blanks(number);
        if (*next == ',' || *next == '}')
            end = number;
        if (*next != ',')
            break;
    }
    return (uint32_t)(end - (Cursor)text);
}

uint32_t lexer_data_run(const char *text, uint32_t offset) {
    Cursor end = (Cursor)text + offset;
    for (Cursor next = end, line; (line = data_line_end(next)); end = line) {
        next = after_blanks(line);
        if (next == line || (*next != '.' && *next != '}' && *next != '$'))
            break;
    }
    return (uint32_t)(end - (Cursor)text);
}
