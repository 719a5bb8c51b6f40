/* What must stand at the start of a module. */
#include "parser/state.h"
#include "tree/constant.h"

static const char *likely_cause(const Parser *parser, Token first) {
    if (first.kind != TOKEN_END)
        return "";
    if (text_equals(source_line_ending(parser->module->source), TEXT("\r")))
        return "; its lines end in a bare CR, which does not end a // comment, so convert them to LF";
    return "; did the program that wrote it fail?";
}

/* Text that is not PTX at all gets one error, not one for each line. */
bool check_start(Parser *parser) {
    Token first = lexer_next(parser->text, 0);
    if (text_is(parser_text(parser, first.span), directive_spelling(DIRECTIVE_VERSION)))
        return true;
    parser->token = first;
    if (first.kind >= TOKEN_STRAY)
        report_unexpected(parser, NULL, 0);
    else if (first.kind == TOKEN_END)
        syntax_error(parser, first.span, "this input holds no PTX%s", likely_cause(parser, first));
    else
        syntax_error(parser, first.span, "a PTX module starts with its version, as in '.version 9.0'");
    return false;
}

static void check_version(Parser *parser, const Statement *statement) {
    Version version;
    if (statement != parser->top.items)
        syntax_error(parser, statement->span,
                     "a second module starts here; give each module a file of its own");
    else if (!version_parse(operand_text(parser->module, statement->operands), &version))
        syntax_error(parser, statement->operands->span, "a version is a major and a minor number, as in 9.0");
}

static void check_target(Parser *parser, const Statement *statement) {
    Target target;
    for_each_operand (word, statement)
        if (target_parse(operand_text(parser->module, word), &target))
            return;
    syntax_error(parser, statement->operands->span, ".target needs an architecture, such as sm_90");
}

static void check_address_size(Parser *parser, const Statement *statement) {
    uint64_t size;
    const Statement *first = statement;
    while (first > parser->top.items && statement_is(first - 1, DIRECTIVE_TARGET))
        first--;
    /* What is missing before it has been reported. */
    if (first > parser->top.items && !statement_is(first - 1, DIRECTIVE_VERSION) && !parser->failed)
        syntax_error(parser, statement->span, ".address_size stands once, right after the first .target");
    else if (!operand_integer(parser->module, statement->operands, &size) || (size != 32 && size != 64))
        syntax_error(parser, statement->operands->span, ".address_size is 32 or 64");
}

void check_header(Parser *parser) {
    const Statement *items = parser->top.items;
    if (parser->top.count >= 2 && statement_is(&items[1], DIRECTIVE_TARGET))
        check_target(parser, &items[1]);
    else if (!parser->failed)
        syntax_error(parser, items[parser->top.count >= 2].span,
                     "'.version' must be followed by a target, as in '.target sm_90'");
    for_each_statement (statement, &parser->top) {
        if (statement_is(statement, DIRECTIVE_VERSION))
            check_version(parser, statement);
        else if (statement_is(statement, DIRECTIVE_ADDRESS_SIZE))
            check_address_size(parser, statement);
    }
}
