#include "emit/print.h"

#include "lexer/lexer.h"
#include "tree/declaration.h"

/* What stands before the first child, after it, between the others and after the last. */
typedef struct {
    char before[2], after_first[5], between[4], after[2];
} Notation;

// clang-format off
static const Notation notations[OPERAND_KIND_COUNT] = {
    [OPERAND_ADDRESS]       = {"[", ", ",   ", ",  "]"},
    [OPERAND_VECTOR]        = {"{", ", ",   ", ",  "}"},
    [OPERAND_PARENTHESES]   = {"(", ", ",   ", ",  ")"},
    [OPERAND_SEQUENCE]      = {"",  " ",    " ",   ""},
    [OPERAND_APPLY]         = {"",  "(",    ", ",  ")"},
    [OPERAND_INDEX]         = {"",  "[",    "",    "]"},
    [OPERAND_RANGE]         = {"",  "<",    "",    ">"},
    [OPERAND_ASSIGN]        = {"",  " = ",  "",    ""},
    [OPERAND_CONDITIONAL]   = {"",  " ? ",  " : ", ""},
    [OPERAND_CAST]          = {"(", ")",    "",    ""},
    [OPERAND_PLUS]          = {"+", "",     "",    ""},
    [OPERAND_NEGATE]        = {"-", "",     "",    ""},
    [OPERAND_NOT]           = {"!", "",     "",    ""},
    [OPERAND_COMPLEMENT]    = {"~", "",     "",    ""},
    [OPERAND_MULTIPLY]      = {"",  " * ",  "",    ""},
    [OPERAND_DIVIDE]        = {"",  " / ",  "",    ""},
    [OPERAND_REMAINDER]     = {"",  " % ",  "",    ""},
    [OPERAND_ADD]           = {"",  "+",    "",    ""},
    [OPERAND_SUBTRACT]      = {"",  "-",    "",    ""},
    [OPERAND_SHIFT_LEFT]    = {"",  " << ", "",    ""},
    [OPERAND_SHIFT_RIGHT]   = {"",  " >> ", "",    ""},
    [OPERAND_LESS]          = {"",  " < ",  "",    ""},
    [OPERAND_GREATER]       = {"",  " > ",  "",    ""},
    [OPERAND_LESS_EQUAL]    = {"",  " <= ", "",    ""},
    [OPERAND_GREATER_EQUAL] = {"",  " >= ", "",    ""},
    [OPERAND_EQUAL]         = {"",  " == ", "",    ""},
    [OPERAND_NOT_EQUAL]     = {"",  " != ", "",    ""},
    [OPERAND_AND]           = {"",  " & ",  "",    ""},
    [OPERAND_XOR]           = {"",  " ^ ",  "",    ""},
    [OPERAND_OR]            = {"",  "|",    "",    ""},
    [OPERAND_LOGICAL_AND]   = {"",  " && ", "",    ""},
    [OPERAND_LOGICAL_OR]    = {"",  " || ", "",    ""},
};
// clang-format on

void print_tokens(Printer *printer, Span span) {
    const Source *source = printer->module->source;
    Token last = {{span.start, span.start}, TOKEN_END};
    while (last.span.end < span.end) {
        Token token = lexer_next(source->text, last.span.end);
        if (last.kind == ',' || (token.span.start > last.span.end && token.kind != ',' && token.kind != ';'))
            print(printer, TEXT(" "));
        print(printer, source_text(source, token.span));
        last = token;
    }
}

void print_operand(Printer *printer, const Operand *operand) {
    if (operand->kind == OPERAND_NUMBERS) {
        print_tokens(printer, operand->span);
        return;
    }
    if (operand_is_leaf(operand)) {
        print(printer, operand_text(printer->module, operand));
        return;
    }
    const Notation *notation = &notations[operand->kind];
    print(printer, text_of(notation->before));
    for_each_child (child, operand) {
        print_operand(printer, child);
        bool more = operand_next(child) < operand_next(operand);
        if (child == operand + 1 && (more || operand->kind == OPERAND_INDEX))
            print(printer, text_of(notation->after_first));
        else if (more)
            print(printer, text_of(notation->between));
    }
    print(printer, text_of(notation->after));
}

/* A space between those before `listed`, and commas from there on. */
static void print_operands(Printer *printer, const Statement *statement, const Operand *from,
                           const Operand *listed) {
    for_each_operand (operand, statement) {
        if (operand > from)
            print(printer, listed && operand > listed ? TEXT(", ") : TEXT(" "));
        if (operand >= from)
            print_operand(printer, operand);
    }
}

void print_parameter(Printer *printer, const Statement *parameter) {
    print_operands(printer, parameter, parameter->operands, declaration_read(parameter).declarators);
}

static void print_parameter_list(Printer *printer, const StatementList *list) {
    print(printer, TEXT("("));
    for_each_statement (parameter, list) {
        if (parameter != list->items)
            print(printer, TEXT(", "));
        print_parameter(printer, parameter);
    }
    print(printer, TEXT(")"));
}

void print_function_head(Printer *printer, const Function *function) {
    print_operands(printer, &function->head, function->head.operands, NULL);
    print(printer, TEXT(" "));
    if (function->has_result_list) {
        print_parameter_list(printer, &function->results);
        print(printer, TEXT(" "));
    }
    print(printer,
          function->kind == FUNCTION_PROTOTYPE ? TEXT("_ ") : name_text(printer->module, function->name));
}

static void print_function_declaration(Printer *printer, const Function *function) {
    print_function_head(printer, function);
    if (function->has_parameter_list)
        print_parameter_list(printer, &function->parameters);
    for_each_statement (directive, &function->directives) {
        if (directive->kind == STATEMENT_REMOVED)
            continue;
        print(printer, TEXT(" "));
        print_statement(printer, directive);
    }
}

static void print_word_and_operands(Printer *printer, const Statement *statement) {
    const Operand *first = statement_operand(statement, 0);
    if (statement->guarded) {
        print(printer, TEXT("@"));
        print_operand(printer, statement->operands);
        print(printer, TEXT(" "));
    }
    print(printer, name_text(printer->module, statement->name));
    if (first) {
        print(printer, TEXT(" "));
        print_operands(printer, statement, first, first);
    }
}

static Text ending_of(const Statement *statement) {
    DirectiveShape shape = directive_shape(statement->name);
    if (statement->kind == STATEMENT_LABEL)
        return TEXT(":");
    bool ends_bare = statement->kind == STATEMENT_DIRECTIVE && shape != SHAPE_PRAGMA &&
                     shape != SHAPE_ALIAS && shape != SHAPE_LABEL_LIST;
    return ends_bare ? TEXT("") : TEXT(";");
}

void print_statement(Printer *printer, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_OPEN:
    case STATEMENT_CLOSE:
        print(printer, statement->kind == STATEMENT_OPEN ? TEXT("{") : TEXT("}"));
        return;
    case STATEMENT_UNKNOWN:
        print_tokens(printer, statement->span);
        return;
    case STATEMENT_DECLARATION:
        print_parameter(printer, statement);
        break;
    case STATEMENT_FUNCTION:
        print_function_declaration(printer, statement->function);
        break;
    default:
        print_word_and_operands(printer, statement);
    }
    print(printer, ending_of(statement));
}
