/* Quick looks at the commonest tokens, for the parser's short cut. */
#include "lexer/lexer.h"

#include <endian.h>

/*!include:re2c "patterns.inc" */

inline __attribute__((always_inline)) Token lexer_simple_leaf(const char *text, uint32_t offset) {
    const unsigned char *cursor = (const unsigned char *)text + offset, *marker;
#define TOKEN(kind) return (Token){kind, {offset, (uint32_t)((const char *)cursor - text)}}
    /*!re2c
    register { TOKEN(TOKEN_REGISTER); }
    integer  { TOKEN(TOKEN_INTEGER); }
    float    { TOKEN(TOKEN_FLOAT); }
    *        { TOKEN(TOKEN_END); }
    */
#undef TOKEN
}

typedef unsigned char Block __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

/* Opcodes differ in length, so a loop over their bytes would mispredict its end in most statements. */
uint32_t lexer_likely_word_end(const char *text, uint32_t offset, uint32_t size) {
    for (uint32_t at = offset; size - at >= sizeof(Block); at += sizeof(Block)) {
        Block block;
        memcpy(&block, text + at, sizeof block);
        Halves stops = (Halves)((block <= ' ') | (block == ';'));
        uint64_t low = le64toh(stops[0]), high = le64toh(stops[1]);
        if (low | high)
            return at + (low ? 0 : 8) + (uint32_t)__builtin_ctzll(low ? low : high) / 8;
    }
    return offset;
}
