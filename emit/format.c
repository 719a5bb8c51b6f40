#include "emit/format.h"

#include "emit/comments.h"
#include "emit/print.h"
#include "lexer/lexer.h"

/* Deeper scopes are not indented further, so that the output stays in proportion to the input. */
enum { DEEPEST_INDENT = 8 };

typedef struct {
    Printer printer;
    const Source *source;
    uint32_t comments_taken_to;
    bool wants_blank_line;
    bool in_line_comment; /* whatever is printed before the next line would join it */
} Formatter;

static void new_line(Formatter *formatter, unsigned indent) {
    Printer *printer = &formatter->printer;
    if (printer->out.count)
        print(printer, formatter->wants_blank_line ? TEXT("\n\n") : TEXT("\n"));
    formatter->wants_blank_line = formatter->in_line_comment = false;
    for (unsigned i = 0; i < indent && i < DEEPEST_INDENT; i++)
        print(printer, TEXT("\t"));
}

static void print_with_plain_line_ends(Printer *printer, Text text) {
    for (const char *newline; (newline = memchr(text.data, '\n', text.length));) {
        Text line = {text.data, (size_t)(newline - text.data)};
        text = text_after(text, line.length + 1);
        while (text_ends_with(line, TEXT("\r")))
            line.length--;
        print(printer, line);
        print(printer, TEXT("\n"));
    }
    print(printer, text);
}

static void take_comments(Formatter *formatter, uint32_t end, unsigned indent, bool may_trail) {
    Comment comment;
    while (next_comment(formatter->source, &formatter->comments_taken_to, end, &comment)) {
        if (may_trail && !comment.starts_line && !formatter->in_line_comment)
            print(&formatter->printer, TEXT(" "));
        else
            new_line(formatter, comment.text.data[0] == '#' ? 0 : indent);
        print_with_plain_line_ends(&formatter->printer, comment.text);
        formatter->in_line_comment = comment.ends_line;
    }
}

/* Starts the line for what stands at `span`. Comments from within it go above. */
static void begin_line(Formatter *formatter, Span span, unsigned indent) {
    take_comments(formatter, span.start, indent, true);
    take_comments(formatter, span.end, indent, false);
    new_line(formatter, indent);
}

static void format_data(Formatter *formatter, Span run, unsigned indent) {
    for (Token token = lexer_next(formatter->source->text, run.start); token.span.start < run.end;) {
        Span line = token.span;
        while ((token = lexer_next(formatter->source->text, line.end)).kind != TOKEN_DOTTED &&
               token.span.start < run.end)
            line.end = token.span.end;
        begin_line(formatter, line, indent);
        print_tokens(&formatter->printer, line);
    }
}

static bool is_named_by_label(const Statement *statement) {
    if (statement->kind == STATEMENT_FUNCTION)
        return statement->function->kind == FUNCTION_PROTOTYPE;
    return statement->kind == STATEMENT_DIRECTIVE && directive_shape(statement->name) == SHAPE_LABEL_LIST;
}

static void format_body(Formatter *formatter, const StatementList *body) {
    unsigned depth = 0;
    for_each_statement (statement, body) {
        if (statement->kind == STATEMENT_DATA) {
            format_data(formatter, statement->span, depth);
            continue;
        }
        take_comments(formatter, statement->span.start, depth, true);
        depth -= statement->kind == STATEMENT_CLOSE;
        if (statement->kind == STATEMENT_LABEL && is_named_by_label(statement + 1)) {
            begin_line(formatter, (Span){statement->span.start, statement[1].span.end}, depth);
            print_statement(&formatter->printer, statement++);
            print(&formatter->printer, TEXT(" "));
        } else {
            take_comments(formatter, statement->span.end, depth, false);
            new_line(formatter, statement->kind == STATEMENT_LABEL ? 0 : depth);
        }
        print_statement(&formatter->printer, statement);
        depth += statement->kind == STATEMENT_OPEN;
    }
}

static void format_parameters(Formatter *formatter, const StatementList *parameters) {
    Printer *printer = &formatter->printer;
    print(printer, TEXT("("));
    for_each_statement (parameter, parameters) {
        if (parameter != parameters->items)
            print(printer, TEXT(","));
        begin_line(formatter, parameter->span, 1);
        print_parameter(printer, parameter);
    }
    if (parameters->count)
        begin_line(formatter, (Span){parameters->end, parameters->end}, 0);
    print(printer, TEXT(")"));
}

static void format_function(Formatter *formatter, const Function *function) {
    begin_line(formatter, (Span){function->span.start, function->name_span.end}, 0);
    print_function_head(&formatter->printer, function);
    if (function->has_parameter_list)
        format_parameters(formatter, &function->parameters);
    for_each_statement (directive, &function->directives) {
        begin_line(formatter, directive->span, 0);
        print_statement(&formatter->printer, directive);
    }
    if (function->has_body)
        format_body(formatter, &function->body);
    else
        print(&formatter->printer, TEXT(";"));
}

static void format_section(Formatter *formatter, const Statement *statement) {
    begin_line(formatter, (Span){statement->span.start, statement->section->name.span.end}, 0);
    print(&formatter->printer, TEXT(".section "));
    print_operand(&formatter->printer, &statement->section->name);
    format_body(formatter, &statement->section->body);
}

/* The layout around free text may matter, so such a directive stays as it was written. */
static bool format_free_text(Formatter *formatter, const Statement *statement) {
    Span span = statement->span;
    Token token = {{span.start, span.start}, TOKEN_END};
    while (token.span.end < span.end && token.kind != TOKEN_FREE_TEXT)
        token = lexer_next(formatter->source->text, token.span.end);
    if (token.kind != TOKEN_FREE_TEXT)
        return false;
    begin_line(formatter, (Span){span.start, span.start}, 0);
    print(&formatter->printer, source_text(formatter->source, span));
    formatter->comments_taken_to = span.end;
    return true;
}

/* A blank line stands around each function and section, and between other statements of different kinds. */
static bool stand_apart(const Statement *previous, const Statement *next) {
    return previous->kind != next->kind || next->kind == STATEMENT_FUNCTION ||
           next->kind == STATEMENT_SECTION;
}

Text emit_formatted(Arena *arena, const Module *module) {
    Formatter formatter = {{arena, module, {0}}, .source = module->source};
    for_each_statement (statement, &module->top) {
        formatter.wants_blank_line = statement != module->top.items && stand_apart(statement - 1, statement);
        if (statement->kind == STATEMENT_FUNCTION) {
            format_function(&formatter, statement->function);
        } else if (statement->kind == STATEMENT_SECTION) {
            format_section(&formatter, statement);
        } else if (statement->kind != STATEMENT_UNKNOWN || !format_free_text(&formatter, statement)) {
            begin_line(&formatter, statement->span, 0);
            print_statement(&formatter.printer, statement);
        }
    }
    take_comments(&formatter, module->source->size, 0, true);
    print(&formatter.printer, TEXT("\n"));
    return buffer_text(arena, &formatter.printer.out);
}
