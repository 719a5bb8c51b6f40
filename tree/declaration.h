/* Reading a STATEMENT_DECLARATION. */
#ifndef TREE_DECLARATION_H
#define TREE_DECLARATION_H

#include "tree/tree.h"

typedef struct {
    NameId type;    /* a Directive, or a word that the tables lack, or NO_NAME */
    unsigned bits;  /* of one lane; 0 if unknown or opaque */
    unsigned lanes; /* 1 unless it is a vector */
    Directive linkage;
    Operand *declarators; /* the first; the rest follow up to the end of the statement */
} Declaration;

typedef struct {
    Operand *name;
    bool is_range, is_array;
    uint64_t count; /* names in a range, or elements in an array (0 for []); otherwise 1 */
    Operand *initializer;
} Declarator;

Declaration declaration_read(const Statement *statement);
Declarator declarator_read(const Module *module, const Operand *declarator);

/* The identifier that it declares. */
static inline Operand *declarator_name(const Operand *declarator) {
    while (!operand_is_leaf(declarator))
        declarator++;
    return (Operand *)declarator;
}

#define for_each_declarator(declarator, statement)                                                           \
    for (Operand *declarator = declaration_read(statement).declarators;                                      \
         declarator < (statement)->operands + (statement)->node_count;                                       \
         declarator = operand_next(declarator))

#endif
