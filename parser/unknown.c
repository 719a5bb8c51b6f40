/* A directive from a newer PTX. It is taken to end at its semicolon, or else with its line. */
#include "parser/state.h"

static int nesting_change(int kind) {
    return (kind == '(' || kind == '[' || kind == '{') - (kind == ')' || kind == ']' || kind == '}');
}

static bool starts_known_statement(const Parser *parser, Token token) {
    DirectiveShape shape =
        directive_shape(names_find(&parser->module->names, parser_text(parser, token.span)));
    return shape != SHAPE_UNKNOWN && shape != SHAPE_SPACE && shape != SHAPE_TYPE && shape != SHAPE_ALIGN &&
           shape != SHAPE_ATTRIBUTE;
}

/* Whether `next`, outside any bracket, belongs to what follows the directive. */
static bool ends_before(const Parser *parser, Token last, Token next) {
    if (nesting_change(next.kind) < 0)
        return true;
    if (parser->function && (next.kind == '{' || next.kind == ';' || next.kind == TOKEN_DOTTED))
        return true;
    if (next.kind == TOKEN_DOTTED && starts_known_statement(parser, next))
        return true;
    bool continues = last.kind == ',' || last.kind == '=' || next.kind == ';' || next.kind == '(' ||
                     (next.kind == '{' && !parser->definition);
    return !continues && starts_line(parser, last.span.end, next.span.start);
}

static bool is_cut_short(const Parser *parser, Span word) {
    if (lexer_next(parser->text, word.end).kind != TOKEN_END)
        return false;
    for (Directive known = DIRECTIVE_NONE + 1; known < DIRECTIVE_COUNT; known++)
        if (text_starts_with(text_of(directive_spelling(known)), parser_text(parser, word)))
            return true;
    return false;
}

void add_unknown(Parser *parser, Phrase word) {
    if (is_cut_short(parser, word.span))
        syntax_error(parser, word.span, "the input ends in the middle of this word; was it cut short?");
    Token last = parser->token;
    for (int depth = 0; depth || last.kind != ';';) {
        Token next = lexer_next(parser->text, last.span.end);
        if (next.kind == TOKEN_END && depth)
            syntax_error(parser, word.span, "a bracket after this directive is never closed");
        if (next.kind == TOKEN_END || next.kind >= TOKEN_STRAY || (!depth && ends_before(parser, last, next)))
            break;
        depth += nesting_change(next.kind);
        if (token_is_identifier(next)) {
            NameId name = next.kind == TOKEN_WORD
                              ? module_intern(parser->module, parser_text(parser, next.span))
                              : NO_NAME;
            push_leaf(parser, name ? OPERAND_NAME : OPERAND_REGISTER, (Phrase){next.span, .name = name});
        }
        last = next;
    }
    parser->token = last;
    parser->module->unknown_directives++;
    add_statement(parser, take_nodes(parser, STATEMENT_UNKNOWN, word.name, span_over(word.span, last.span)));
}
