/* Whether a variable or parameter can have its type, shape and state space where it stands. Each rule returns
 * what is wrong, to follow the name in a message; or NULL. */
#include "check/symbols/verifier.h"

enum { WIDEST_VECTOR = 128 };

typedef struct {
    const Verifier *verifier;
    const Variable *variable;
    const Operand *declarator;
    const Function *owner;
} Subject;

static const char *rule_of_name(const Subject *subject) {
    const Module *module = subject->verifier->module;
    const Operand *name = subject->variable->declarator.name;
    if (name->kind != OPERAND_NAME)
        return NULL;
    if (name_facts(module, name->value)->base != name->value)
        return "cannot have a dot in its name; use '_' or '$'";
    if (text_is(operand_text(module, name), "_") &&
        (!subject->owner || subject->owner->kind != FUNCTION_PROTOTYPE))
        return "is a name only in a .callprototype; choose another";
    if (!subject->owner && !subject->verifier->function && name_facts(module, name->value)->special &&
        !subject->variable->declarator.is_range)
        return "is a special register; choose another name";
    return NULL;
}

static const char *rule_of_dimensions(const Subject *subject) {
    const Declarator *declarator = &subject->variable->declarator;
    for (const Operand *node = subject->declarator; node != declarator->name; node++) {
        const Operand *size = operand_next(node + 1);
        bool is_inner = node->kind == OPERAND_INDEX && node[1].kind == OPERAND_INDEX;
        if (node->kind == OPERAND_RANGE && (node != subject->declarator || subject->owner))
            return "is a range of names, so it cannot be an array or a parameter, or have an initial value";
        if (is_inner && subject->owner)
            return "is a parameter, so it can have only one dimension";
        if (is_inner && (size == operand_next(node) ||
                         text_is(source_text(subject->verifier->module->source, size->span), "0")))
            return "can leave out only its first size";
        if (node->kind == OPERAND_INDEX && size < operand_next(node) && size->kind != OPERAND_INTEGER)
            return "needs an integer literal as its size";
    }
    if (declarator->is_range && declarator->count > UINT32_MAX)
        return "has more names than a range can; the count must fit in 32 bits";
    bool may_lack_size = subject->owner || declarator->initializer ||
                         subject->variable->declaration.linkage == DIRECTIVE_EXTERN;
    return variable_is_unsized(subject->variable) && !may_lack_size
               ? "needs a size above 0, or an initial value, or to be .extern"
               : NULL;
}

static const char *rule_of_vectors(const Subject *subject) {
    const Declaration *declaration = &subject->variable->declaration;
    if (declaration->lanes == 1 || class_of_type(declaration->type) == CLASS_UNKNOWN)
        return NULL;
    if (declaration->bits <= 1)
        return "cannot be a vector, since its type is no number";
    if (declaration->lanes > 4 || declaration->bits * declaration->lanes > WIDEST_VECTOR)
        return "is too large a vector; a variable has at most 4 lanes and 128 bits";
    return NULL;
}

static bool has_independent_samplers(const Module *module) {
    for (uint32_t i = 1; i < module->top.count && statement_is(&module->top.items[i], DIRECTIVE_TARGET); i++)
        for_each_operand (word, &module->top.items[i])
            if (text_is(operand_text(module, word), "texmode_independent"))
                return true;
    return false;
}

static const char *rule_of_types(const Subject *subject) {
    const Variable *variable = subject->variable;
    NameId type = variable->declaration.type;
    FunctionKind kind = subject->owner ? subject->owner->kind : FUNCTION_DEVICE;
    if (type == DIRECTIVE_SAMPLERREF && kind != FUNCTION_PROTOTYPE &&
        !has_independent_samplers(subject->verifier->module))
        return "is a sampler, so the .target needs texmode_independent";
    /* ptxas finds the rest when it gives a variable its room. */
    if (subject->owner && !subject->owner->has_body)
        return NULL;
    if (type == DIRECTIVE_PRED && variable->space != DIRECTIVE_REG)
        return "is a predicate, which can only be in .reg";
    if (variable->space == DIRECTIVE_REG && variable->declarator.is_array)
        return "is an array, which cannot be in .reg; declare a range, as in %r<4>, or use .local";
    if (variable->declarator.is_array) /* in memory, ptxas takes one of any other type */
        return NULL;
    if (variable->space == DIRECTIVE_PARAM && (variable->declaration.lanes > 1 || type == DIRECTIVE_F16X2))
        return "cannot have this type in .param; use a scalar of its size, or an aligned array of .b8";
    bool is_global = variable->space == DIRECTIVE_GLOBAL && !subject->verifier->function &&
                     variable->declaration.linkage != DIRECTIVE_COMMON;
    if (class_of_type(type) == CLASS_OPAQUE && !is_global && kind != FUNCTION_KERNEL)
        return "is a texture, sampler or surface, so it must be a .global of the module or a kernel's "
               "parameter";
    return NULL;
}

static const char *rule_of_spaces(const Subject *subject) {
    Directive space = subject->variable->space;
    if (subject->owner && subject->owner->kind == FUNCTION_KERNEL)
        return space == DIRECTIVE_PARAM ? NULL : "is a kernel's parameter, so it must be in .param";
    if (subject->owner)
        return space == DIRECTIVE_PARAM || space == DIRECTIVE_REG
                   ? NULL
                   : "is a parameter, so it must be in .param or .reg";
    if (subject->variable->declaration.linkage == DIRECTIVE_COMMON && space != DIRECTIVE_GLOBAL)
        return "is .common, so it must be in .global";
    /* Before 3.0 these turned the calling convention off. */
    bool is_private = (space == DIRECTIVE_REG || space == DIRECTIVE_LOCAL) &&
                      subject->verifier->module->version >= PTX(3, 0);
    if (!subject->verifier->function && (is_private || space == DIRECTIVE_PARAM))
        return "cannot be in this state space outside a function; move it into one, or use .global";
    return NULL;
}

void check_variable(Verifier *verifier, const Variable *variable, const Operand *declarator,
                    const Function *owner) {
    Subject subject = {verifier, variable, declarator, owner};
    const Operand *name = variable->declarator.name;
    const char *fault;
    if ((fault = rule_of_name(&subject)) || (fault = rule_of_dimensions(&subject)) ||
        (fault = rule_of_spaces(&subject)))
        refuse(verifier, name->span, "'%.*s' %s", LEAF_ARG(verifier, name), fault);
    else if ((fault = rule_of_vectors(&subject)) || (fault = rule_of_types(&subject)))
        doubt(verifier, name->span, "'%.*s' %s", LEAF_ARG(verifier, name), fault);
}
