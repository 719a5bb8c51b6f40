/* Turns the scanner's tokens into the grammar's, which tell the kinds of directive apart. */
#include "base/limits.h"
#include "parser/grammar.h"

static const short token_of_shape[] = {
    [SHAPE_UNKNOWN] = GRAMMAR_DOTTED,      [SHAPE_VERSION] = GRAMMAR_VERSION,
    [SHAPE_TARGET] = GRAMMAR_TARGET,       [SHAPE_ADDRESS_SIZE] = GRAMMAR_ADDRESS_SIZE,
    [SHAPE_FILE] = GRAMMAR_FILE,           [SHAPE_LOC] = GRAMMAR_LOC,
    [SHAPE_SECTION] = GRAMMAR_SECTION,     [SHAPE_PRAGMA] = GRAMMAR_PRAGMA,
    [SHAPE_ALIAS] = GRAMMAR_ALIAS,         [SHAPE_FUNCTION] = GRAMMAR_FUNCTION,
    [SHAPE_PROTOTYPE] = GRAMMAR_PROTOTYPE, [SHAPE_LABEL_LIST] = GRAMMAR_LABEL_LIST,
    [SHAPE_LINKAGE] = GRAMMAR_LINKAGE,     [SHAPE_SPACE] = GRAMMAR_SPACE,
    [SHAPE_TYPE] = GRAMMAR_TYPE,           [SHAPE_ALIGN] = GRAMMAR_ALIGN,
    [SHAPE_ATTRIBUTE] = GRAMMAR_ATTRIBUTE, [SHAPE_FLAG] = GRAMMAR_FLAG,
    [SHAPE_COUNTS] = GRAMMAR_COUNTS,       [SHAPE_LANGUAGE] = GRAMMAR_LANGUAGE,
};

static const short token_of_kind[TOKEN_STRAY] = {
    [TOKEN_REGISTER] = GRAMMAR_REGISTER,
    [TOKEN_INTEGER] = GRAMMAR_INTEGER,
    [TOKEN_FLOAT] = GRAMMAR_FLOAT,
    [TOKEN_STRING] = GRAMMAR_STRING,
    [TOKEN_FREE_TEXT] = GRAMMAR_FAULT,
    [TOKEN_SHIFT_LEFT] = GRAMMAR_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT] = GRAMMAR_SHIFT_RIGHT,
    [TOKEN_LESS_EQUAL] = GRAMMAR_LESS_EQUAL,
    [TOKEN_GREATER_EQUAL] = GRAMMAR_GREATER_EQUAL,
    [TOKEN_EQUAL] = GRAMMAR_EQUAL,
    [TOKEN_NOT_EQUAL] = GRAMMAR_NOT_EQUAL,
    [TOKEN_LOGICAL_AND] = GRAMMAR_LOGICAL_AND,
    [TOKEN_LOGICAL_OR] = GRAMMAR_LOGICAL_OR,
};

static bool extend_token(Parser *parser, uint32_t end) {
    if (end == parser->token.span.start)
        return false;
    parser->token.span.end = end;
    return true;
}

/* Outside a body no name has a component, so in "f.noreturn" the dot starts a directive. */
static void cut_at_dot(Parser *parser) {
    Text word = parser_text(parser, parser->token.span);
    const char *dot = memchr(word.data, '.', word.length);
    if (dot)
        parser->token.span.end = (uint32_t)(dot - parser->text);
}

static int classify(Parser *parser, int previous_kind, NameId *name) {
    const Token *token = &parser->token;
    if (parser->in_initializer && (previous_kind == '{' || previous_kind == ',') &&
        extend_token(parser, lexer_initializer_run(parser->text, token->span.start)))
        return GRAMMAR_NUMBERS;
    if (token->kind < TOKEN_REGISTER)
        return token->kind;
    if (token->kind == TOKEN_WORD) {
        if (!parser->definition)
            cut_at_dot(parser);
        *name = module_intern(parser->module, parser_text(parser, token->span));
        return GRAMMAR_WORD;
    }
    if (token->kind == TOKEN_DOTTED) {
        if (parser->in_section && extend_token(parser, lexer_data_run(parser->text, token->span.start)))
            return GRAMMAR_DATA;
        *name = module_intern(parser->module, parser_text(parser, token->span));
        return token_of_shape[directive_shape(*name)];
    }
    return token->kind < TOKEN_STRAY ? token_of_kind[token->kind] : GRAMMAR_FAULT;
}

int grammar_lex(Phrase *phrase, Parser *parser) {
    int previous_kind = parser->token.kind;
    parser->previous_end = parser->token.span.end;
    parser->token = lexer_next(parser->text, parser->previous_end);
    if (names_count(&parser->module->names) > MAX_NAMES) {
        syntax_error(parser, parser->token.span,
                     "this module passes the limit of %d distinct names; split it", MAX_NAMES);
        parser->token.kind = TOKEN_END;
        return GRAMMAR_GRAMMAR_error;
    }
    NameId name = NO_NAME;
    int kind = classify(parser, previous_kind, &name);
    *phrase = (Phrase){parser->token.span, name};
    return kind;
}
