#include "check/symbols/variable.h"

#include "tree/constant.h"

#include <inttypes.h>

TypeClass class_of_type(NameId type) {
    if (directive_shape(type) != SHAPE_TYPE)
        return CLASS_UNKNOWN;
    if (directive_size(type) <= 1)
        return type == DIRECTIVE_PRED ? CLASS_PREDICATE : CLASS_OPAQUE;
    char letter = directive_spelling(type)[1];
    return letter == 'b' ? CLASS_BITS : letter == 'f' ? CLASS_FLOAT : CLASS_INTEGER;
}

/* An .align after the type is of what a pointer points at. */
static uint64_t alignment_of(const Module *module, const Statement *statement,
                             const Declaration *declaration) {
    uint64_t natural = declaration->bits / 8ULL * declaration->lanes, stated = 0;
    for (const Operand *node = statement->operands; node < declaration->declarators;
         node = operand_next(node)) {
        if (node->kind == OPERAND_QUALIFIER && node->value == declaration->type)
            break;
        if (node->kind == OPERAND_SEQUENCE)
            operand_integer(module, node + 2, &stated);
    }
    return stated > natural ? stated : natural;
}

Variable variable_read(const Module *module, const Statement *statement, const Operand *declarator) {
    Variable variable = {(Directive)statement->name, declaration_read(statement),
                         .declarator = declarator_read(module, declarator)};
    variable.alignment = alignment_of(module, statement, &variable.declaration);
    uint64_t element = variable.declaration.bits / 8ULL * variable.declaration.lanes;
    if (__builtin_mul_overflow(element, variable.declarator.is_array ? variable.declarator.count : 1,
                               &variable.bytes))
        variable.bytes = UINT64_MAX;
    return variable;
}

Variable variable_of_parameter(const Module *module, const Statement *parameter) {
    return variable_read(module, parameter, declaration_read(parameter).declarators);
}

const char *variable_type_text(Arena *arena, const Module *module, const Variable *variable) {
    Buffer text = {0};
    if (variable->declaration.lanes > 1)
        buffer_format(arena, &text, ".v%u ", variable->declaration.lanes);
    buffer_append(arena, &text,
                  variable->declaration.type ? name_text(module, variable->declaration.type)
                                             : TEXT("untyped"));
    if (variable_is_unsized(variable))
        buffer_append(arena, &text, TEXT("[]"));
    else if (variable->declarator.is_array)
        buffer_format(arena, &text, "[%" PRIu64 "]", variable->declarator.count);
    return buffer_text(arena, &text).data;
}

bool variables_are_alike(const Variable *a, const Variable *b) {
    return a->declaration.type == b->declaration.type && a->declaration.lanes == b->declaration.lanes &&
           a->declarator.is_array == b->declarator.is_array && a->bytes == b->bytes;
}
