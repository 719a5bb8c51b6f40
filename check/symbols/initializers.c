/* Whether an initial value fits its variable. Each function returns false once it has reported. */
#include "check/instruction/found.h"
#include "check/symbols/verifier.h"
#include "lexer/lexer.h"
#include "tree/constant.h"

#include <inttypes.h>

typedef struct {
    Verifier *verifier;
    const Variable *variable;
    const Operand *declarator; /* the ASSIGN */
    TypeClass class;
} Recipient;

ConstantKind constant_kind(const Operand *expression) {
    OperandKind kind = expression->kind;
    if (operand_is_leaf(expression))
        return kind == OPERAND_INTEGER ? CONSTANT_INTEGER
               : kind == OPERAND_FLOAT ? CONSTANT_FLOAT
                                       : CONSTANT_NONE;
    if (kind == OPERAND_CAST)
        return constant_kind(expression + 2) ? CONSTANT_INTEGER : CONSTANT_NONE;
    if (kind < OPERAND_CONDITIONAL &&
        (kind != OPERAND_PARENTHESES ||
         operand_size(expression) != 1 + (expression->value ? operand_size(expression + 1) : 1)))
        return CONSTANT_NONE;
    const Operand *first = kind == OPERAND_CONDITIONAL ? operand_next(expression + 1) : expression + 1;
    ConstantKind result = constant_kind(first);
    if (operand_next(first) < operand_next(expression) && constant_kind(operand_next(first)) != result)
        return CONSTANT_NONE;
    bool compares = kind >= OPERAND_LESS && kind <= OPERAND_NOT_EQUAL;
    return result && compares ? CONSTANT_INTEGER : result;
}

static bool check_kind(const Recipient *target, ConstantKind kind, Span span) {
    Verifier *verifier = target->verifier;
    NameId type = target->variable->declaration.type;
    if (type == DIRECTIVE_F16 || type == DIRECTIVE_F16X2)
        doubt(verifier, span,
              "a %s variable cannot have an initial value; declare it .b%u, and give its bits",
              directive_spelling(type), directive_size(type));
    else if (target->class == (kind == CONSTANT_FLOAT ? CLASS_INTEGER : CLASS_FLOAT))
        refuse(verifier, span, "a %s variable takes %s", directive_spelling(type),
               kind == CONSTANT_FLOAT ? "an integer, not a float"
                                      : "a float, such as 1.0 or 0f3F800000, not an integer");
    else
        return true;
    return false;
}

static bool check_addressed(const Recipient *target, const Operand *name, bool is_plain) {
    Verifier *verifier = target->verifier;
    if (!table_find(verifier->table, name) &&
        text_equals(operand_text(verifier->module, name),
                    operand_text(verifier->module, target->variable->declarator.name))) {
        refuse(verifier, name->span,
               "'%.*s' cannot be in its own initial value unless it is first declared .extern",
               LEAF_ARG(verifier, name));
        return false;
    }
    const Entry *entry = resolve_entry(verifier, name);
    if (!entry || entry->declared.kind == DECLARED_UNKNOWN)
        return true;
    const Declared *declared = &entry->declared;
    bool is_function = declared->kind == DECLARED_FUNCTION || declared->kind == DECLARED_KERNEL;
    /* Tables of labels went out with 2.1. */
    bool is_old_table = declared->kind == DECLARED_LABEL && verifier->module->version < PTX(3, 0);
    if (is_function && !is_plain)
        refuse(verifier, name->span, "'%.*s' is a function, so its address takes no generic() and no offset",
               LEAF_ARG(verifier, name));
    else if (!is_function && !is_old_table && declared->space != DIRECTIVE_GLOBAL &&
             declared->space != DIRECTIVE_CONST)
        doubt(verifier, name->span,
              "an initial value can name a function, or a .global or .const variable, and '%.*s' is %s",
              LEAF_ARG(verifier, name), describe_declared(verifier, declared));
    else
        return true;
    return false;
}

/* name or generic(name), and then any offset. */
static bool check_address(const Recipient *target, const Operand *value, bool is_masked) {
    Verifier *verifier = target->verifier;
    const Operand *base = value;
    bool is_formed = true;
    for (; base->kind == OPERAND_ADD || base->kind == OPERAND_SUBTRACT; base++)
        is_formed &= constant_kind(operand_next(base + 1)) == CONSTANT_INTEGER;
    is_formed &= base == value || base[-1].kind == OPERAND_ADD;
    const Operand *name = base;
    if (base->kind == OPERAND_APPLY && base->value == 2 &&
        text_is(operand_text(verifier->module, base + 1), "generic"))
        name = base + 2;
    NameId type = target->variable->declaration.type;
    if (!is_formed || !operand_is_identifier(name))
        doubt(verifier, value->span,
              "an initial value is a constant of integers or of floats, or an address, as in x, x+4 or "
              "generic(x)");
    else if (type != DIRECTIVE_U64 && type != DIRECTIVE_U32 && (type != DIRECTIVE_U8 || !is_masked))
        doubt(verifier, value->span, "%s takes a .u64%s variable, not %s",
              is_masked ? "a byte of an address" : "an address", is_masked ? ", .u32 or .u8" : " or .u32",
              directive_spelling(type));
    else
        return check_addressed(target, name, name == value);
    return false;
}

/* 0xFF00(x) is one byte of x. */
static bool check_masked(const Recipient *target, const Operand *value) {
    uint64_t mask;
    bool is_byte = operand_integer(target->verifier->module, value + 1, &mask) && mask &&
                   mask == 0xFFULL << (__builtin_ctzll(mask) & ~7);
    const Operand *inner = value + 2;
    if (!is_byte || operand_next(inner) != operand_next(value)) {
        refuse(target->verifier, value->span,
               "a mask picks one byte of one value, as in 0xFF(x) or 0xFF00(x)");
        return false;
    }
    return constant_kind(inner) == CONSTANT_INTEGER ? check_kind(target, CONSTANT_INTEGER, value->span)
                                                    : check_address(target, inner, true);
}

static bool check_scalar(const Recipient *target, const Operand *value) {
    Verifier *verifier = target->verifier;
    ConstantKind kind = constant_kind(value);
    const Operand *single = find_bare_single(verifier->module, value, operand_size(value));
    uint64_t bits;
    if (value->kind == OPERAND_VECTOR)
        refuse(verifier, value->span, "one value belongs here, with no braces around it");
    else if (single)
        refuse(verifier, single->span, BARE_SINGLE_MESSAGE);
    else if (value->kind == OPERAND_INTEGER && !operand_integer(verifier->module, value, &bits))
        refuse(verifier, value->span, "this integer does not fit in 64 bits");
    else if (value->kind == OPERAND_ASSIGN)
        return check_scalar(target, operand_next(value + 1));
    else if (value->kind == OPERAND_APPLY && value[1].kind == OPERAND_INTEGER)
        return check_masked(target, value);
    else
        return kind ? check_kind(target, kind, value->span) : check_address(target, value, false);
    return false;
}

/* Tables are large, so plain decimal integers are only counted. */
static bool check_run(const Recipient *target, Span run, uint64_t *count) {
    const char *text = target->verifier->module->source->text;
    unsigned commas = 0, others = 0;
    for (uint32_t at = run.start; at < run.end; at++) {
        commas += text[at] == ',';
        others |= (text[at] == '.') | (text[at] > '9');
    }
    *count += commas + 1;
    for (const char *at = text + run.start, *end = text + run.end;
         others && (at = memmem(at, (size_t)(end - at), "-0", 2)); at++) {
        if ((at[2] | 0x20) == 'f') {
            refuse(target->verifier, lexer_next(text, (uint32_t)(at + 1 - text)).span, BARE_SINGLE_MESSAGE);
            return false;
        }
    }
    if (!others || target->class == CLASS_BITS)
        return check_kind(target, CONSTANT_INTEGER, lexer_next(text, run.start).span);
    for (Token token = lexer_next(text, run.start); token.span.start < run.end;
         token = lexer_next(text, token.span.end))
        if (token.kind >= TOKEN_INTEGER &&
            !check_kind(target, token.kind == TOKEN_FLOAT ? CONSTANT_FLOAT : CONSTANT_INTEGER, token.span))
            return false;
    return true;
}

static bool refuse_bare_value(const Recipient *target, Span span, bool is_vector) {
    refuse(target->verifier, span, "%s takes a list in braces here, as in {1, 2}",
           is_vector ? "a vector" : "an array");
    return false;
}

static bool check_count(const Recipient *target, const Operand *list, uint64_t count,
                        const Operand *dimension) {
    Verifier *verifier = target->verifier;
    uint64_t room = dimension ? 0 : target->variable->declaration.lanes;
    if (dimension && operand_next(dimension + 1) < operand_next(dimension))
        operand_integer(verifier->module, operand_next(dimension + 1), &room);
    if (!room && !count)
        refuse(verifier, list->span, "an array with no size needs at least one value");
    else if (room && (dimension ? count > room : count != room))
        refuse(verifier, list->span, "this list has %" PRIu64 " value%s, and the %s has %" PRIu64 " %s",
               count, count == 1 ? "" : "s", dimension ? "array" : "vector", room,
               dimension ? "elements" : "lanes");
    else
        return true;
    return false;
}

/* `dimension` is an INDEX of the declarator, whose parent is the next one. At the ASSIGN only lanes are left.
 */
static bool check_list(const Recipient *target, const Operand *list, const Operand *dimension) {
    bool is_vector = dimension == target->declarator, has_lanes = target->variable->declaration.lanes > 1;
    if (is_vector && !has_lanes)
        return check_scalar(target, list);
    if (list->kind != OPERAND_VECTOR)
        return refuse_bare_value(target, list->span, is_vector);
    bool holds_scalars = is_vector || (dimension - 1 == target->declarator && !has_lanes);
    uint64_t count = 0;
    for_each_child (item, list) {
        count += item->kind != OPERAND_NUMBERS;
        if (!(!holds_scalars                  ? check_list(target, item, dimension - 1)
              : item->kind == OPERAND_NUMBERS ? check_run(target, item->span, &count)
                                              : check_scalar(target, item)))
            return false;
    }
    return check_count(target, list, count, is_vector ? NULL : dimension);
}

void check_initializer(Verifier *verifier, const Variable *variable, const Operand *declarator) {
    Recipient target = {verifier, variable, declarator, class_of_type(variable->declaration.type)};
    const Operand *value = variable->declarator.initializer, *name = variable->declarator.name;
    if (variable->space != DIRECTIVE_GLOBAL && variable->space != DIRECTIVE_CONST)
        refuse(verifier, value->span,
               "only .global and .const variables can have an initial value, and '%.*s' is in %s",
               LEAF_ARG(verifier, name), directive_spelling(variable->space));
    else if (variable->declaration.linkage == DIRECTIVE_EXTERN)
        refuse(verifier, value->span, "'%.*s' is .extern, so its initial value belongs where it is defined",
               LEAF_ARG(verifier, name));
    else if (target.class == CLASS_OPAQUE && value->kind != OPERAND_VECTOR)
        refuse(verifier, value->span,
               "a texture, sampler or surface takes a list of fields, as in {width = 64}");
    else if (target.class < CLASS_PREDICATE && !variable->declarator.is_range)
        check_list(&target, value, name - 1);
}
