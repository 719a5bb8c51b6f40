/* Quick looks at the commonest tokens, for the parser's short cut. */
#include "lexer/lexer.h"

#include <endian.h>

/*!include:re2c "patterns.inc" */

inline __attribute__((always_inline)) Token lexer_simple_leaf(const char *text, uint32_t offset) {
    const unsigned char *cursor = (const unsigned char *)text + offset, *marker;
#define TOKEN(kind) return (Token){{offset, (uint32_t)((const char *)cursor - text)}, kind}
    /*!re2c
    register { TOKEN(TOKEN_REGISTER); }
    integer  { TOKEN(TOKEN_INTEGER); }
    float    { TOKEN(TOKEN_FLOAT); }
    *        { TOKEN(TOKEN_END); }
    */
#undef TOKEN
}

typedef unsigned char Block __attribute__((vector_size(SHORT_WORD_ROOM)));
typedef uint64_t Halves __attribute__((vector_size(SHORT_WORD_ROOM)));

/* Opcodes differ in length, so a loop over their bytes would mispredict its end in most statements. */
ShortWord lexer_short_word(const char *text) {
    Block block;
    memcpy(&block, text, sizeof block);
    Halves bytes = (Halves)block, stops = (Halves)((block <= ' ') | (block == ';'));
    uint64_t low = le64toh(stops[0]), high = le64toh(stops[1]);
    if (!(low | high))
        return (ShortWord){0};
    /* All bits below the first that is set. */
    uint64_t low_mask = (low - 1) & ~low, high_mask = (high - 1) & ~high & -(low_mask >> 63);
    return (ShortWord){le64toh(bytes[0]) & low_mask, le64toh(bytes[1]) & high_mask,
                       (uint32_t)(low_mask >> 63) * 8 + (uint32_t)__builtin_ctzll(low ? low : high) / 8};
}
