/* The shapes of PTX. Which words exist is a matter for the tables in isa/. */
%require "3.7"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {GRAMMAR_}
%define api.value.type {Phrase}
%define parse.error custom
%param {Parser *parser}
%expect 0

%code requires {
#include "parser/state.h"
}

%code {
#include "base/limits.h"

#define YYMALLOC(size) arena_alloc(parser->scratch, size)
#define YYFREE(memory) ((void)(memory))
#define YYMAXDEPTH (8 * MAX_NESTING)
/* With a report of our own for syntax errors, only a full stack is left. */
#define grammar_error(parser, message) ((void)yynerrs, report_nesting(parser, (parser)->token.span))

#define LEAF(kind, token) push_leaf(parser, OPERAND_##kind, token)
#define PARENT(kind, first, last) push_parent(parser, OPERAND_##kind, first, last)
#define OVER(first, last) ((Phrase){span_over((first).span, (last).span), (first).name})
/* Only while no token has been read ahead. */
#define SHORT_CUT() (yychar == GRAMMAR_GRAMMAR_EMPTY ? read_plain_statements(parser) : (void)0)
}

%token REGISTER "a register" WORD "a name" INTEGER "an integer" FLOAT "a decimal number" STRING "a string"
%token NUMBERS "numbers" DATA "data" FAULT "a fault"
%token DOTTED "a dotted word" VERSION "'.version'" TARGET "'.target'" ADDRESS_SIZE "'.address_size'"
%token FILE "'.file'" LOC "'.loc'" SECTION "'.section'" PRAGMA "'.pragma'" ALIAS "'.alias'"
%token FUNCTION "'.entry' or '.func'" PROTOTYPE "'.callprototype'" LABEL_LIST "a list of targets"
%token LINKAGE "a linkage" SPACE "a state space" TYPE "a type" ALIGN "'.align'" ATTRIBUTE "'.attribute'"
%token FLAG "a flag" COUNTS "a count" LANGUAGE "'.language'"

/* A declaration may lack its semicolon. A directive after it is then its own, not the module's. */
%precedence BARE_DECLARATION
%precedence PRAGMA DOTTED

%right '?' ':'
%left LOGICAL_OR
%left LOGICAL_AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%%

module: %empty | module item ;

item
    : VERSION version                       { add_directive(parser, $1, $2); }
    | ADDRESS_SIZE integer                  { add_directive(parser, $1, $2); }
    | anywhere
    | signature %prec BARE_DECLARATION      { end_bare_declaration(parser, $1.span.end); }
    | signature body
    | SECTION section_name section_open section_lines '}' { end_section(parser, $1, $2, $5); }
    | broken
    | broken body
    ;

anywhere
    : TARGET identifiers                    { add_directive(parser, $1, $2); }
    | ALIAS identifier ',' identifier ';'   { add_directive(parser, $1, $5); }
    | FILE file                             { add_directive(parser, $1, $2); }
    | LOC location                          { add_directive(parser, $1, $2); }
    | pragma
    | unknown
    | qualifiers declarators ';'            { add_declaration(parser, $1, $3); }
    | signature ';'                         { end_declaration(parser, $2.span.start, $2.span.end); }
    ;

broken: error { if (!recover(parser)) YYABORT; yyerrok; yyclearin; } ;

pragma: PRAGMA strings ';' { add_directive(parser, $1, $3); $$ = OVER($1, $3); } ;

/* Reduced with no look-ahead, so the scanner stands just after the word. */
unknown: DOTTED { add_unknown(parser, $1); $$.span.end = parser->token.span.end; } ;

/* Variables */

qualifiers
    : qualifier
    | qualifiers qualifier                  { $$ = OVER($1, $2); }
    | qualifiers dotted                     { $$ = OVER($1, $2); }
    ;

qualifier
    : LINKAGE                               { $$ = LEAF(QUALIFIER, $1); }
    | SPACE                                 { $$ = LEAF(QUALIFIER, $1); }
    | type
    | align integer                         { $$ = PARENT(SEQUENCE, $1, $2); }
    | attribute
    ;

attribute: attribute_word '(' attributes ')' { $$ = PARENT(APPLY, $1, $4); } ;
attributes: one_attribute | attributes ',' one_attribute ;
one_attribute: dotted | dotted '(' expressions ')' { $$ = PARENT(APPLY, $1, $4); } ;

declarators: declarator | declarators ',' declarator ;

declarator
    : sized
    | sized equals expression               { $$ = PARENT(ASSIGN, $1, $3); }
    ;

equals: '=' { parser->in_initializer = true; } ;

sized
    : ranged
    | sized '[' ']'                         { $$ = PARENT(INDEX, $1, $3); }
    | sized '[' expression ']'              { $$ = PARENT(INDEX, $1, $4); }
    ;

ranged: identifier | identifier '<' integer '>' { $$ = PARENT(RANGE, $1, $4); } ;

/* Functions */

signature
    : function results function_name parameters { $$ = $4.span.end ? $4 : $3; }
    | signature function_directive          { $$ = $2; }
    ;

prototype
    : prototype_word results function_name parameters
    | prototype function_directive
    ;

function: head { begin_function(parser, $1); } ;
prototype_word: PROTOTYPE { begin_prototype(parser, $1); } ;

head
    : function_word
    | qualifiers function_word              { $$ = OVER($1, $2); $$.name = $2.name; }
    | head attribute                        { $$ = OVER($1, $2); }
    ;

function_name: any_name { name_function(parser, $1); } ;
results: %empty | '(' parameter_list ')' { end_results(parser, $3); } ;

parameters
    : %empty                                { $$ = (Phrase){0}; }
    | '(' parameter_list ')'                { end_parameters(parser, $3); $$ = $3; }
    ;

parameter_list: %empty | some_parameters ;
some_parameters: parameter | some_parameters ',' parameter ;
parameter: qualifiers sized { add_declaration(parser, $1, $2); } ;

function_directive
    : FLAG                                  { add_directive(parser, $1, $1); }
    | COUNTS integers                       { add_directive(parser, $1, $2); $$ = OVER($1, $2); }
    | LANGUAGE languages                    { add_directive(parser, $1, $2); $$ = OVER($1, $2); }
    | pragma
    | unknown
    ;

languages: language | languages ',' language { $$ = $3; } ;
language: integer | string ;

body: body_open statements '}' { end_body(parser, $3); } ;
body_open: '{' { begin_body(parser, $1); } ;

statements: %empty { SHORT_CUT(); } | statements statement { SHORT_CUT(); } ;

statement
    : opcode operands ';'                   { add_instruction(parser, $1, $1, $3); }
    | '@' guard opcode operands ';'         { add_instruction(parser, $1, $3, $5); }
    | label
    | open statements '}'                   { close_brace(parser, $3); }
    | prototype ';'                         { end_declaration(parser, $2.span.start, $2.span.end); }
    | LABEL_LIST targets ';'                { add_directive(parser, $1, $3); }
    | anywhere
    | broken
    ;

label: any_name ':' { add_label(parser, $1, $2); } ;
open: '{' { open_brace(parser, $1); } ;
targets: ranged | targets ',' ranged ;

/* Instructions and expressions */

guard: identifier | '!' identifier { $$ = PARENT(NOT, $1, $2); } ;
opcode: WORD | opcode modifier { $$ = join_words(parser, $1, $2); } ;
modifier: DOTTED | TYPE | SPACE | LINKAGE ;
operands: %empty | expressions ;
expressions: expression | expressions ',' expression ;

expression
    : name
    | integer
    | FLOAT                                 { $$ = LEAF(FLOAT, $1); }
    | address
    | address dotted                        { $$ = PARENT(SEQUENCE, $1, $2); }
    | name '[' expression ']'               { $$ = PARENT(INDEX, $1, $4); }
    | name '(' expressions ')'              { $$ = PARENT(APPLY, $1, $4); }
    | integer '(' expressions ')'           { $$ = PARENT(APPLY, $1, $4); }
    | '{' '}'                               { $$ = PARENT(VECTOR, $1, $2); }
    | '{' elements '}'                      { $$ = PARENT(VECTOR, $1, $3); }
    | '(' operands ')'                      { $$ = PARENT(PARENTHESES, $1, $3); }
    | '(' type ')' expression %prec UNARY   { $$ = PARENT(CAST, $1, $4); }
    | '+' expression %prec UNARY            { $$ = PARENT(PLUS, $1, $2); }
    | '-' expression %prec UNARY            { $$ = PARENT(NEGATE, $1, $2); }
    | '!' expression %prec UNARY            { $$ = PARENT(NOT, $1, $2); }
    | '~' expression %prec UNARY            { $$ = PARENT(COMPLEMENT, $1, $2); }
    | expression '*' expression             { $$ = PARENT(MULTIPLY, $1, $3); }
    | expression '/' expression             { $$ = PARENT(DIVIDE, $1, $3); }
    | expression '%' expression             { $$ = PARENT(REMAINDER, $1, $3); }
    | expression '+' expression             { $$ = PARENT(ADD, $1, $3); }
    | expression '-' expression             { $$ = PARENT(SUBTRACT, $1, $3); }
    | expression SHIFT_LEFT expression      { $$ = PARENT(SHIFT_LEFT, $1, $3); }
    | expression SHIFT_RIGHT expression     { $$ = PARENT(SHIFT_RIGHT, $1, $3); }
    | expression '<' expression             { $$ = PARENT(LESS, $1, $3); }
    | expression '>' expression             { $$ = PARENT(GREATER, $1, $3); }
    | expression LESS_EQUAL expression      { $$ = PARENT(LESS_EQUAL, $1, $3); }
    | expression GREATER_EQUAL expression   { $$ = PARENT(GREATER_EQUAL, $1, $3); }
    | expression EQUAL expression           { $$ = PARENT(EQUAL, $1, $3); }
    | expression NOT_EQUAL expression       { $$ = PARENT(NOT_EQUAL, $1, $3); }
    | expression '&' expression             { $$ = PARENT(AND, $1, $3); }
    | expression '^' expression             { $$ = PARENT(XOR, $1, $3); }
    | expression '|' expression             { $$ = PARENT(OR, $1, $3); }
    | expression LOGICAL_AND expression     { $$ = PARENT(LOGICAL_AND, $1, $3); }
    | expression LOGICAL_OR expression      { $$ = PARENT(LOGICAL_OR, $1, $3); }
    | expression '?' expression ':' expression { $$ = PARENT(CONDITIONAL, $1, $5); }
    ;

name
    : identifier
    | name DOTTED                           { parser->nodes.count--; $$ = LEAF(NAME, join_words(parser, $1, $2)); }
    ;

address: '[' expressions ']' { $$ = PARENT(ADDRESS, $1, $3); } ;
elements: element | elements ',' element ;

element
    : expression
    | NUMBERS                               { $$ = LEAF(NUMBERS, $1); }
    | identifier '=' expression             { $$ = PARENT(ASSIGN, $1, $3); }
    ;

/* Debug information */

file
    : integer paths                         { $$ = PARENT(SEQUENCE, $1, $2); }
    | file ',' integer                      { $$ = $3; }
    ;

paths: string | string string { $$ = $2; } ;

location
    : integer integer integer               { $$ = PARENT(SEQUENCE, $1, $3); }
    | location ',' identifier integer integer integer { $$ = PARENT(SEQUENCE, $3, $6); }
    | location ',' identifier string_offset { $$ = PARENT(SEQUENCE, $3, $4); }
    ;

string_offset: symbol | symbol '+' integer { $$ = PARENT(ADD, $1, $3); } ;

section_name: DOTTED | WORD ;
section_open: '{' { begin_section(parser, $1); } ;
section_lines: %empty | section_lines section_line ;

section_line
    : label
    | DATA                                  { add_statement(parser, take_nodes(parser, STATEMENT_DATA, NO_NAME, $1.span)); }
    | TYPE data                             { add_directive(parser, $1, $2); }
    | broken
    ;

data: datum | data ',' datum { $$ = $3; } ;

datum
    : term
    | '-' integer                           { $$ = PARENT(NEGATE, $1, $2); }
    | datum '+' term                        { $$ = PARENT(ADD, $1, $3); }
    | datum '-' term                        { $$ = PARENT(SUBTRACT, $1, $3); }
    ;

term: integer | symbol ;
symbol: identifier | dotted ;

/* Leaves */

any_name: REGISTER | WORD ;
identifier: REGISTER { $$ = LEAF(REGISTER, $1); } | WORD { $$ = LEAF(NAME, $1); } ;
identifiers: identifier | identifiers ',' identifier { $$ = $3; } ;
integer: INTEGER { $$ = LEAF(INTEGER, $1); } ;
integers: integer | integers ',' integer { $$ = $3; } ;
string: STRING { $$ = LEAF(STRING, $1); } ;
strings: string | strings ',' string ;
version: FLOAT { $$ = LEAF(FLOAT, $1); } ;
dotted: DOTTED { $$ = LEAF(QUALIFIER, $1); } ;
type: TYPE { $$ = LEAF(QUALIFIER, $1); } ;
align: ALIGN { $$ = LEAF(QUALIFIER, $1); } ;
attribute_word: ATTRIBUTE { $$ = LEAF(QUALIFIER, $1); } ;
function_word: FUNCTION { $$ = LEAF(QUALIFIER, $1); } ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t symbols[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    for (int i = 0; i < count; i++)
        names[i] = yysymbol_name(symbols[i]);
    report_unexpected(parser, names, (size_t)count);
    return 0;
}
