/* NULs and bytes past ASCII. One quick look for both spares the scanner from minding either. */
#include "parser/state.h"

/* The first such byte at or after `offset`. The NUL that ends the text is one. */
static uint32_t next_odd_byte(const Source *source, uint32_t offset) {
    enum { BLOCK = 256 };
    const unsigned char *text = (const unsigned char *)source->text;
    for (; source->size - offset >= BLOCK; offset += BLOCK) {
        const unsigned char *block = text + offset;
        unsigned char seen = 0;
        for (int i = 0; i < BLOCK; i++) /* with no branch, so that it is vectorised */
            seen |= block[i] | (unsigned char)(block[i] - 1);
        if (seen & 0x80)
            break;
    }
    while (text[offset] && text[offset] < 0x80)
        offset++;
    return offset;
}

static void record_first_in(Module *module, Span span, uint32_t *odd) {
    if (*odd < span.start)
        *odd = next_odd_byte(module->source, span.start);
    if (*odd < span.end)
        VECTOR_PUSH(module->arena, &module->non_ascii, lexer_next(module->source->text, *odd).span);
}

static void record_non_ascii(Module *module, uint32_t odd) {
    const char *text = module->source->text;
    for (uint32_t at = 0; odd < module->source->size;) {
        Span comment = lexer_next_comment(text, at);
        Token token = comment.start < comment.end ? (Token){comment, TOKEN_STRING} : lexer_next(text, at);
        if (token.kind == TOKEN_END)
            break;
        if (token.kind == TOKEN_STRING)
            record_first_in(module, token.span, &odd);
        at = token.span.end;
    }
}

static bool looks_like_utf16(Text text) {
    return text_starts_with(text, TEXT("\xFF\xFE")) || text_starts_with(text, TEXT("\xFE\xFF")) ||
           (text.length > 4 && !text.data[1] != !text.data[0] && !text.data[0] == !text.data[2] &&
            !text.data[1] == !text.data[3]);
}

bool check_bytes(Parser *parser) {
    Source *source = parser->module->source;
    uint32_t odd = next_odd_byte(source, 0);
    uint32_t nul = odd + (uint32_t)strlen(source->text + odd);
    if (nul == source->size) {
        record_non_ascii(parser->module, odd);
        return true;
    }
    if (looks_like_utf16((Text){source->text, source->size}))
        syntax_error(parser, (Span){0, 0}, "this input is UTF-16; save it as ASCII or UTF-8");
    else
        syntax_error(parser, (Span){nul, nul + 1},
                     "a NUL byte stands inside the text; remove it, if this is PTX at all");
    return false;
}
