/* Saying what is wrong, and finding where to go on. */
#include "base/limits.h"
#include "parser/state.h"

typedef struct {
    const char *const *names;
    size_t count;
} Expected;

static const char *const fault_messages[TOKEN_KIND_COUNT] = {
    [TOKEN_STRAY] = "this character has no place in PTX outside a comment or string; remove it",
    [TOKEN_BAD_NUMBER] =
        "this is not a number; PTX writes 10, 0xA, 10U, 1.5, or 0f and eight hexadecimal digits",
    [TOKEN_OPEN_COMMENT] = "this comment is never closed; end it with */",
    [TOKEN_OPEN_STRING] = "this string is never closed; end it with \"",
    [TOKEN_OPEN_TEXT] = "this text is never closed; end it with .source_end",
    [TOKEN_PREPROCESSOR] = "ptxas has no preprocessor; run the text through cpp first",
};

/* Where the grammar would take many tokens, one of them tells what kind of place it is. */
static const struct {
    const char *sign, *description;
} places[] = {
    {"'.section'", "a directive, a variable or a function"},
    {"'@'", "an instruction, a label, a directive or '}'"},
    {"data", "a label, data or '}'"},
    {"'~'", "an operand"},
    {"'.align'", "a state space, a type or a name"},
};

bool starts_line(const Parser *parser, uint32_t previous_end, uint32_t start) {
    Text gap = parser_text(parser, (Span){previous_end, start});
    return memchr(gap.data, '\n', gap.length) || memchr(gap.data, '\r', gap.length);
}

static bool expects(Expected expected, const char *name) {
    for (size_t i = 0; i < expected.count; i++)
        if (!strcmp(expected.names[i], name))
            return true;
    return false;
}

static const char *describe(Arena *arena, Expected expected) {
    static const char *const endings[] = {"','", "';'", "')'", "']'", "'}'", "'{'", "':'"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (expects(expected, places[i].sign))
            return places[i].description;
    /* Operators are always possible and seldom what is missing. */
    const char *chosen[COUNT_OF(endings)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (expects(expected, endings[i]))
            chosen[count++] = endings[i];
    if (count && expected.count > 4)
        expected = (Expected){chosen, count};
    Buffer list = {0};
    for (size_t i = 0; i < expected.count; i++) {
        const char *separator = i + 1 == expected.count ? " or " : ", ";
        if (strcmp(expected.names[i], "a register") || !expects(expected, "a name"))
            buffer_format(arena, &list, "%s%s", list.count ? separator : "", expected.names[i]);
    }
    return buffer_text(arena, &list).data;
}

static void report_early_end(Parser *parser, Expected expected) {
    Span end = {parser->previous_end, parser->previous_end};
    Diagnostic *diagnostic = syntax_error(
        parser, end, "the input ends where %s should follow; was it cut short?",
        parser->definition && expects(expected, "'@'") ? "'}'" : describe(parser->scratch, expected));
    if (parser->definition)
        note_at(parser->diagnostics, diagnostic, parser->module->source, parser->body.items[0].span,
                "this body is still open");
}

void report_unexpected(Parser *parser, const char *const *names, size_t count) {
    enum { LONGEST_QUOTE = 40 };
    Expected expected = {names, count};
    /* The grammar has closed a list of operands by the time that it meets a stray token after it. */
    static const char *const after_operand[] = {"','", "';'"};
    if (count == 1 && parser->nodes.count && expects(expected, "';'"))
        expected = (Expected){after_operand, COUNT_OF(after_operand)};
    Token token = parser->token;
    Text quote = parser_text(parser, token.span);
    if (quote.length > LONGEST_QUOTE)
        quote.length = LONGEST_QUOTE;
    parser->lacks_semicolon =
        expects(expected, "';'") && starts_line(parser, parser->previous_end, token.span.start) &&
        (token.kind == TOKEN_WORD || token.kind == TOKEN_DOTTED || token.kind == '@' || token.kind == '}');
    if (token.kind >= TOKEN_STRAY)
        syntax_error(parser, token.span, "%s", fault_messages[token.kind]);
    else if (token.kind == TOKEN_END)
        report_early_end(parser, expected);
    else if (parser->lacks_semicolon)
        syntax_error(parser, (Span){parser->previous_end, parser->previous_end},
                     "expected ';' at the end of this statement");
    else if (token.kind == '{' && parser->function && parser->definition)
        syntax_error(parser, parser->function->span,
                     "a function cannot be defined inside another; add the '}' that is missing before it");
    else if (parser->diagnostics->errors >= MAX_LISTED_DIAGNOSTICS)
        syntax_error(parser, token.span, "one of too many");
    else
        syntax_error(parser, token.span, "expected %s, not '%.*s'", describe(parser->scratch, expected),
                     TEXT_ARG(quote));
}

void report_nesting(Parser *parser, Span span) {
    syntax_error(parser, span, "this passes the limit of %d levels of nesting; flatten it", MAX_NESTING);
}

static bool starts_item(const Parser *parser, uint32_t previous_end, Token token) {
    if (token.kind != TOKEN_DOTTED || !starts_line(parser, previous_end, token.span.start))
        return false;
    DirectiveShape shape =
        directive_shape(names_find(&parser->module->names, parser_text(parser, token.span)));
    if (parser->in_section)
        return shape == SHAPE_TYPE;
    return shape != SHAPE_UNKNOWN && shape <= (parser->function ? SHAPE_LINKAGE : SHAPE_SPACE) &&
           shape != SHAPE_PRAGMA;
}

/* Scans the broken statement from its start, since its own braces must not end a scope. */
static uint32_t end_of_broken_statement(const Parser *parser) {
    uint32_t error_start = parser->token.span.start, at = parser->statement_end;
    bool enclosed = parser->definition || parser->in_section;
    for (size_t depth = 0;;) {
        Token token = lexer_next(parser->text, at);
        bool past = token.span.start >= error_start, moved = at > parser->statement_end;
        if (token.kind == TOKEN_END || (past && token.kind == '}' && !depth && enclosed))
            return at;
        if (past && token.kind == '{' && parser->function && !enclosed)
            return at;
        if (past && moved && !depth && starts_item(parser, at, token))
            return at;
        depth += token.kind == '{';
        depth -= token.kind == '}' && depth;
        at = token.span.end;
        bool closes_item =
            token.kind == '}' && !depth && !enclosed && lexer_next(parser->text, at).kind != ';';
        if (past && (token.kind == ';' || token.kind == TOKEN_PREPROCESSOR || closes_item))
            return at;
    }
}

bool recover(Parser *parser) {
    if (parser->token.kind == TOKEN_END)
        return false;
    uint32_t resume = parser->lacks_semicolon ? parser->previous_end : end_of_broken_statement(parser);
    if (resume <= parser->recovered_at)
        resume = parser->token.span.end;
    parser->recovered_at = parser->statement_end = resume;
    parser->token = (Token){{resume, resume}, ';'};
    parser->nodes.count = parser->header.count = 0;
    parser->function = NULL;
    parser->in_initializer = false;
    parser->open = parser->definition || parser->in_section ? &parser->body : &parser->top;
    return true;
}
