#include "tree/declaration.h"

#include "tree/constant.h"

static void read_qualifier(Declaration *declaration, NameId word) {
    DirectiveShape shape = directive_shape(word);
    if (shape == SHAPE_LINKAGE) {
        declaration->linkage = (Directive)word;
    } else if (directive_is_vector(word)) {
        declaration->lanes = directive_size(word);
    } else if (shape == SHAPE_TYPE ? word != DIRECTIVE_PTR && !declaration->bits
                                   : shape == SHAPE_UNKNOWN && !declaration->type) {
        declaration->type = word;
        declaration->bits = directive_size(word);
    }
}

Declaration declaration_read(const Statement *statement) {
    Declaration declaration = {.lanes = 1};
    for_each_operand (operand, statement) {
        if (operand->kind == OPERAND_QUALIFIER) {
            read_qualifier(&declaration, operand->value);
        } else if (operand->kind != OPERAND_SEQUENCE && operand->kind != OPERAND_APPLY) {
            declaration.declarators = operand;
            break;
        }
    }
    return declaration;
}

Declarator declarator_read(const Module *module, const Operand *declarator) {
    Declarator result = {.name = declarator_name(declarator), .count = 1};
    for (const Operand *node = declarator; node != result.name; node++) {
        Operand *second = operand_next(node + 1);
        if (node->kind == OPERAND_ASSIGN) {
            result.initializer = second;
            continue;
        }
        uint64_t size = 0;
        if (second < operand_next(node))
            operand_integer(module, second, &size);
        result.is_range = node->kind == OPERAND_RANGE;
        result.is_array |= node->kind == OPERAND_INDEX;
        if (result.is_range)
            result.count = size;
        else if (__builtin_mul_overflow(result.count, size, &result.count))
            result.count = UINT64_MAX;
    }
    return result;
}
