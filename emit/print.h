/* Operands and statements as text, from the tree alone. */
#ifndef EMIT_PRINT_H
#define EMIT_PRINT_H

#include "tree/tree.h"

typedef struct {
    Arena *arena;
    const Module *module;
    Buffer out;
} Printer;

static inline void print(Printer *printer, Text text) {
    buffer_append(printer->arena, &printer->out, text);
}

void print_operand(Printer *printer, const Operand *operand);
/* On one line. Not for a definition, a section or a run of data. */
void print_statement(Printer *printer, const Statement *statement);
/* A declaration less its semicolon. */
void print_parameter(Printer *printer, const Statement *parameter);
/* Up to and including the name. */
void print_function_head(Printer *printer, const Function *function);
/* What the tree keeps only as a span: the tokens, with a space after each comma and for each gap. */
void print_tokens(Printer *printer, Span span);

#endif
