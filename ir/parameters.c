#include "ir/parameters.h"

#include "tree/constant.h"
#include "tree/declaration.h"
#include "tree/edit.h"

#include <inttypes.h>
#include <stdio.h>

/* An .align after .ptr is that of what the parameter points to. */
static uint64_t stated_alignment(const Module *module, const Statement *declaration) {
    uint64_t alignment = 0;
    for_each_operand (qualifier, declaration) {
        if (qualifier->kind == OPERAND_QUALIFIER && qualifier->value == DIRECTIVE_PTR)
            break;
        if (qualifier->kind == OPERAND_SEQUENCE && qualifier[1].value == DIRECTIVE_ALIGN)
            operand_integer(module, qualifier + 2, &alignment);
    }
    return alignment;
}

Parameter parameter_read(const Module *module, const Function *kernel, uint32_t index) {
    const Statement *statement = &kernel->parameters.items[index];
    Declaration declaration = declaration_read(statement);
    Declarator declarator = declarator_read(module, declaration.declarators);
    uint64_t element = (uint64_t)declaration.bits / 8 * declaration.lanes;
    uint64_t stated = stated_alignment(module, statement);
    Parameter parameter = {*declarator.name, declaration.type, .align = stated ? stated : element,
                           .is_aggregate = declarator.is_array || declaration.lanes > 1};
    if (statement->name == DIRECTIVE_PARAM && !declarator.is_range && declarator.count <= INT32_MAX)
        parameter.size = element * declarator.count;
    return parameter;
}

const char *parameter_type_text(Arena *arena, const Module *module, const Parameter *parameter) {
    Text type = parameter->type ? name_text(module, parameter->type) : TEXT("untyped");
    unsigned element = directive_size(parameter->type) / 8;
    if (!parameter->is_aggregate || !element)
        return arena_string(arena, type);
    return arena_format(arena, "%.*s[%" PRIu64 "]", TEXT_ARG(type), parameter->size / element);
}

Directive unsigned_type(unsigned size) {
    return DIRECTIVE_U8 + __builtin_ctz(size);
}

Statement make_parameter_load(Module *module, const Parameter *parameter, uint32_t offset, Directive type,
                              Operand result, Span origin) {
    char opcode[sizeof "ld.param.f16x2"];
    snprintf(opcode, sizeof opcode, "ld.param%s", directive_spelling(type));
    Operand at_start[] = {result, make_parent(OPERAND_ADDRESS, 1), parameter->name};
    Operand further[] = {result, make_parent(OPERAND_ADDRESS, 3), make_parent(OPERAND_ADD, 2),
                         parameter->name, make_unsigned(module, offset)};
    return make_statement(module, STATEMENT_INSTRUCTION, module_name(module, opcode),
                          offset ? further : at_start, offset ? COUNT_OF(further) : COUNT_OF(at_start),
                          origin);
}
