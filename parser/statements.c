/* Puts statements into their lists, and lists into functions and sections. */
#include "base/limits.h"
#include "parser/state.h"
#include "tree/declaration.h"

static StatementList take_list(Parser *parser, Statements *statements, StatementList *parent, uint32_t end) {
    enum { TOO_MANY_TO_COPY = 1 << 16 };
    StatementList list = {statements->items, (uint32_t)statements->count, end, .parent = parent};
    if (list.count >= TOO_MANY_TO_COPY)
        *statements = (Statements){0};
    else
        list.items =
            list.count ? arena_copy(parser->module->arena, list.items, list.count * sizeof(Statement)) : NULL;
    statements->count = 0;
    return list;
}

void add_directive(Parser *parser, Phrase word, Phrase last) {
    parser->module->has_target_in_body |= word.name == DIRECTIVE_TARGET && parser->definition;
    add_statement(parser,
                  take_nodes(parser, STATEMENT_DIRECTIVE, word.name, span_over(word.span, last.span)));
}

void add_instruction(Parser *parser, Phrase first, Phrase opcode, Phrase semicolon) {
    Statement statement =
        take_nodes(parser, STATEMENT_INSTRUCTION, opcode.name, span_over(first.span, semicolon.span));
    statement.guarded = first.span.start != opcode.span.start;
    add_statement(parser, statement);
}

static void mark_local(Module *module, NameId name) {
    module->facts.items[name_facts(module, name)->base - 1].declared_locally = true;
}

static Directive first_of_shape(const Statement *statement, DirectiveShape shape) {
    for_each_operand (operand, statement)
        if (operand->kind == OPERAND_QUALIFIER && directive_shape(operand->value) == shape)
            return (Directive)operand->value;
    return DIRECTIVE_NONE;
}

static bool has_too_many_qualifiers(const Statement *declaration) {
    if (declaration->node_count <= MAX_QUALIFIERS)
        return false;
    const Operand *excess = statement_operand(declaration, MAX_QUALIFIERS);
    return excess && excess < declaration_read(declaration).declarators;
}

void add_declaration(Parser *parser, Phrase first, Phrase last) {
    Module *module = parser->module;
    Statement statement =
        take_nodes(parser, STATEMENT_DECLARATION, NO_NAME, span_over(first.span, last.span));
    statement.name = first_of_shape(&statement, SHAPE_SPACE);
    if (!statement.name && statement.node_count)
        syntax_error(parser, first.span,
                     "this declaration needs a state space, such as .reg, .param or .global");
    if (has_too_many_qualifiers(&statement))
        syntax_error(parser, first.span, "this declaration passes the limit of %d qualifiers; remove repeats",
                     MAX_QUALIFIERS);
    if (parser->open != &parser->top && statement.node_count)
        for_each_declarator(declarator, &statement)
            mark_local(module, operand_name(module, declarator_name(declarator)));
    add_statement(parser, statement);
}

static NameId intern_phrase(Parser *parser, Phrase name) {
    return name.name ? name.name : module_intern(parser->module, parser_text(parser, name.span));
}

void add_label(Parser *parser, Phrase name, Phrase colon) {
    NameId label = intern_phrase(parser, name);
    if (!parser->in_section)
        mark_local(parser->module, label);
    add_statement(parser, (Statement){span_over(name.span, colon.span), .name = label,
                                      .kind = STATEMENT_LABEL, .only_registers = true});
}

static void add_brace(Parser *parser, StatementKind kind, Phrase brace) {
    add_statement(parser, (Statement){brace.span, .kind = kind, .only_registers = true});
}

void open_brace(Parser *parser, Phrase brace) {
    if (++parser->depth == MAX_NESTING + 1)
        report_nesting(parser, brace.span);
    add_brace(parser, STATEMENT_OPEN, brace);
}

void close_brace(Parser *parser, Phrase brace) {
    parser->depth--;
    add_brace(parser, STATEMENT_CLOSE, brace);
}

static StatementList *enclosing_list(Parser *parser, const Function *function) {
    return function->owner ? &function->owner->body : &parser->module->top;
}

static Function *new_function(Parser *parser, FunctionKind kind, Phrase head) {
    Module *module = parser->module;
    Function *function = ARENA_NEW(module->arena, Function);
    function->kind = kind;
    function->span = head.span;
    function->head = take_nodes(parser, STATEMENT_DIRECTIVE, head.name, head.span);
    function->owner = parser->definition;
    function->index = (uint32_t)module->functions.count;
    VECTOR_PUSH(module->arena, &module->functions, function);
    parser->function = function;
    parser->open = &parser->header;
    return function;
}

void begin_function(Parser *parser, Phrase head) {
    Function *function =
        new_function(parser, head.name == DIRECTIVE_ENTRY ? FUNCTION_KERNEL : FUNCTION_DEVICE, head);
    function->linkage = first_of_shape(&function->head, SHAPE_LINKAGE);
    if (first_of_shape(&function->head, SHAPE_SPACE) || first_of_shape(&function->head, SHAPE_TYPE))
        syntax_error(parser, head.span,
                     "a function takes no state space or type; is a declaration before it unfinished?");
}

void begin_prototype(Parser *parser, Phrase word) {
    push_leaf(parser, OPERAND_QUALIFIER, word);
    Function *function = new_function(parser, FUNCTION_PROTOTYPE, word);
    const Statement *label = &VECTOR_LAST(&parser->body);
    if (label->kind != STATEMENT_LABEL) {
        syntax_error(parser, word.span, "a prototype needs a label, as in 'name: .callprototype'");
        return;
    }
    function->name = label->name;
    function->name_span = (Span){label->span.start,
                                 label->span.start + (uint32_t)name_text(parser->module, label->name).length};
}

void name_function(Parser *parser, Phrase name) {
    if (parser->function->kind == FUNCTION_PROTOTYPE) {
        if (!text_is(parser_text(parser, name.span), "_"))
            syntax_error(parser, name.span, "a prototype has '_' in place of a function's name");
        return;
    }
    parser->function->name = intern_phrase(parser, name);
    parser->function->name_span = name.span;
}

static StatementList take_header_list(Parser *parser, uint32_t end) {
    return take_list(parser, &parser->header, enclosing_list(parser, parser->function), end);
}

void end_results(Parser *parser, Phrase parenthesis) {
    parser->function->has_result_list = true;
    parser->function->results = take_header_list(parser, parenthesis.span.start);
}

void end_parameters(Parser *parser, Phrase parenthesis) {
    parser->function->has_parameter_list = true;
    parser->function->parameters = take_header_list(parser, parenthesis.span.start);
}

static void add_function(Parser *parser, Function *function, uint32_t end) {
    function->span.end = end;
    if (function->directives.count > MAX_QUALIFIERS)
        syntax_error(parser, function->directives.items[MAX_QUALIFIERS].span,
                     "this function passes the limit of %d directives; remove repeats", MAX_QUALIFIERS);
    parser->open = function->owner ? &parser->body : &parser->top;
    add_statement(parser, (Statement){function->span, .function = function, .name = function->name,
                                      .kind = STATEMENT_FUNCTION, .only_registers = true});
}

void end_declaration(Parser *parser, uint32_t directives_end, uint32_t end) {
    parser->function->directives = take_header_list(parser, directives_end);
    add_function(parser, parser->function, end);
    parser->function = NULL;
}

/* Only a device function's declaration may lack its semicolon. */
void end_bare_declaration(Parser *parser, uint32_t end) {
    /* Any other token here is about to get an error of its own. */
    int next = lexer_next(parser->text, end).kind;
    if (parser->function->kind == FUNCTION_KERNEL && (next == TOKEN_END || next == TOKEN_DOTTED))
        syntax_error(parser, (Span){end, end}, "%s",
                     next == TOKEN_END
                         ? "the input ends where this kernel's body should follow; was it cut short?"
                         : "expected this kernel's body, or ';' if it is only declared");
    end_declaration(parser, end, end);
}

void begin_body(Parser *parser, Phrase brace) {
    if (!parser->function) /* its header had an error */
        new_function(parser, FUNCTION_DEVICE, brace);
    parser->function->directives = take_header_list(parser, brace.span.start);
    parser->function->has_body = true;
    parser->definition = parser->function;
    parser->function = NULL;
    parser->open = &parser->body;
    open_brace(parser, brace);
}

void end_body(Parser *parser, Phrase brace) {
    Function *function = parser->definition;
    close_brace(parser, brace);
    function->body = take_list(parser, &parser->body, &parser->module->top, brace.span.start);
    parser->definition = NULL;
    add_function(parser, function, brace.span.end);
}

void begin_section(Parser *parser, Phrase brace) {
    parser->in_section = true;
    parser->open = &parser->body;
    add_brace(parser, STATEMENT_OPEN, brace);
}

void end_section(Parser *parser, Phrase word, Phrase name, Phrase brace) {
    add_brace(parser, STATEMENT_CLOSE, brace);
    Section *section = ARENA_NEW(parser->module->arena, Section);
    OperandKind kind = parser->text[name.span.start] == '.' ? OPERAND_QUALIFIER : OPERAND_NAME;
    section->name = (Operand){name.span, .kind = kind, .value = name.name};
    section->body = take_list(parser, &parser->body, &parser->module->top, brace.span.start);
    parser->in_section = false;
    parser->open = &parser->top;
    add_statement(parser, (Statement){span_over(word.span, brace.span), .section = section, .name = word.name,
                                      .kind = STATEMENT_SECTION, .only_registers = true});
}

void end_module(Parser *parser) {
    parser->module->top =
        (StatementList){parser->top.items, (uint32_t)parser->top.count, .end = parser->module->source->size};
}
