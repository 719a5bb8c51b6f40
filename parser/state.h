/* What the files of the parser share. */
#ifndef PARSER_STATE_H
#define PARSER_STATE_H

#include "base/diagnostic.h"
#include "lexer/lexer.h"
#include "tree/tree.h"

/* A token or a phrase. `name` is that of a word. */
typedef struct {
    Span span;
    NameId name;
} Phrase;

typedef VECTOR(Statement) Statements;

enum { RECENT_OPCODE_BITS = 8 };

typedef struct {
    uint64_t low, high; /* of its ShortWord */
    NameId name;
} RecentOpcode;

typedef struct Parser {
    Module *module;
    Arena *scratch;
    Diagnostics *diagnostics;
    const char *text;
    Token token; /* the last one read; the next is looked for at its end */
    uint32_t previous_end;
    bool failed;
    bool grammar_only;

    /* The nodes of the statement being read, each after its descendants. */
    VECTOR(Operand) nodes;
    Operand *spare_nodes, *spare_end; /* room in the tree for the nodes of plain statements */
    Statements top, body, header;
    Statements *open;       /* which of those takes the next statement */
    uint32_t statement_end; /* of the last whole statement, where recovery starts to look */
    uint32_t recovered_at;

    Function *function;   /* the one whose header is being read */
    Function *definition; /* the one whose body is being read */
    unsigned depth;       /* of braces in that body */
    bool in_initializer, in_section;
    bool lacks_semicolon; /* the last error was that */

    RecentOpcode recent_opcodes[1 << RECENT_OPCODE_BITS];
} Parser;

static inline Span span_over(Span first, Span last) {
    return (Span){first.start, last.end};
}

static inline Text parser_text(const Parser *parser, Span span) {
    return (Text){parser->text + span.start, span.end - span.start};
}

/* feed.c: tokens for the grammar */
int grammar_lex(Phrase *phrase, Parser *parser);

/* nodes.c: operands */
Phrase push_leaf(Parser *parser, OperandKind kind, Phrase token);
/* A parent of the nodes that lie between the start of `first` and the end of `last`. */
Phrase push_parent(Parser *parser, OperandKind kind, Phrase first, Phrase last);
/* One name of two tokens with space between them: "mov .u32". */
Phrase join_words(Parser *parser, Phrase word, Phrase dotted);
/* A statement that takes all the nodes. */
Statement take_nodes(Parser *parser, StatementKind kind, NameId name, Span span);

/* The place for the next statement. Building it there is much faster than copying its bit-fields. */
static inline Statement *next_statement(Parser *parser, uint32_t end) {
    VECTOR_RESERVE(parser->module->arena, parser->open, 1);
    parser->statement_end = end;
    return &parser->open->items[parser->open->count++];
}

static inline void add_statement(Parser *parser, Statement statement) {
    *next_statement(parser, statement.span.end) = statement;
}

/* statements.c */
void add_directive(Parser *parser, Phrase word, Phrase last);
void add_instruction(Parser *parser, Phrase first, Phrase opcode, Phrase semicolon);
void add_declaration(Parser *parser, Phrase first, Phrase last);
void add_label(Parser *parser, Phrase name, Phrase colon);
void open_brace(Parser *parser, Phrase brace);
void close_brace(Parser *parser, Phrase brace);
void begin_function(Parser *parser, Phrase head);
void begin_prototype(Parser *parser, Phrase word);
void name_function(Parser *parser, Phrase name);
/* Each takes the statements read since the last. */
void end_results(Parser *parser, Phrase parenthesis);
void end_parameters(Parser *parser, Phrase parenthesis);
void end_bare_declaration(Parser *parser, uint32_t end);
void end_declaration(Parser *parser, uint32_t directives_end, uint32_t end);
void begin_body(Parser *parser, Phrase brace);
void end_body(Parser *parser, Phrase brace);
void begin_section(Parser *parser, Phrase brace);
void end_section(Parser *parser, Phrase word, Phrase name, Phrase brace);
void end_module(Parser *parser);

/* plain.c: reads on for as long as the statements are plain labels and instructions */
void read_plain_statements(Parser *parser);

/* unknown.c: reads on from the word itself, as the grammar cannot know the shape */
void add_unknown(Parser *parser, Phrase word);

/* header.c */
bool check_start(Parser *parser);
void check_header(Parser *parser);

/* bytes.c */
bool check_bytes(Parser *parser);

/* errors.c */
#define syntax_error(parser, ...)                                                                            \
    ((parser)->failed = true,                                                                                \
     diagnose_at((parser)->diagnostics, DIAGNOSTIC_SYNTAX, (parser)->module->source, __VA_ARGS__))
void report_unexpected(Parser *parser, const char *const *names, size_t count);
void report_nesting(Parser *parser, Span span);
/* Moves to where the next statement is likely to start. False if there is none. */
bool recover(Parser *parser);
bool starts_line(const Parser *parser, uint32_t previous_end, uint32_t start);

#endif
