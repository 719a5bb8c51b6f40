/* The type and size of one declared variable or parameter. */
#ifndef CHECK_SYMBOLS_VARIABLE_H
#define CHECK_SYMBOLS_VARIABLE_H

#include "tree/declaration.h"

typedef struct {
    Directive space;
    Declaration declaration;
    Declarator declarator;
    uint64_t alignment;
    uint64_t bytes; /* it saturates; 0 for an array with no size */
} Variable;

typedef enum {
    CLASS_BITS,
    CLASS_INTEGER,
    CLASS_FLOAT,
    CLASS_PREDICATE,
    CLASS_OPAQUE,
    CLASS_UNKNOWN
} TypeClass;

TypeClass class_of_type(NameId type);

Variable variable_read(const Module *module, const Statement *statement, const Operand *declarator);
/* The one variable of a parameter's statement. */
Variable variable_of_parameter(const Module *module, const Statement *parameter);
/* ".v2 .b32" or ".b8[16]". */
const char *variable_type_text(Arena *arena, const Module *module, const Variable *variable);
/* Whether the two have the very same type. */
bool variables_are_alike(const Variable *a, const Variable *b);

static inline bool variable_is_unsized(const Variable *variable) {
    return variable->declarator.is_array && !variable->declarator.count;
}

static inline uint64_t add_bytes(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

#endif
