#include "check/instruction/found.h"

#include "tree/constant.h"

static void read_suffix(const Module *module, const Operand *name, Found *found) {
    if (!name->value)
        return;
    if (found->lanes && name_component(module, name->value) >= 0)
        found->lanes = 0;
    else
        found->selector = name_suffix(module, name->value);
}

static Found found_special(const Module *module, const Operand *name) {
    const SpecialRegister *special =
        special_register(name_text(module, name_facts(module, name->value)->base));
    return (Found){FOUND_SPECIAL, special_type(special), special->is_vector ? 4 : 0,
                   .may_narrow = special->was_narrower};
}

static Found found_data(const Declared *declared) {
    if (!declared->bits)
        return (Found){.kind = declared->type ? FOUND_OPAQUE : FOUND_UNKNOWN};
    return (Found){.kind = declared->kind == DECLARED_REGISTER ? FOUND_REGISTER : FOUND_VARIABLE,
                   .type = type_find(text_of(directive_spelling(declared->type))),
                   .lanes = declared->lanes > 1 ? declared->lanes : 0};
}

static Found found_name(const Subject *subject, const Operand *name) {
    static const uint8_t kinds[] = {
        [DECLARED_SINK] = FOUND_SINK,
        [DECLARED_LABEL] = FOUND_LABEL,
        [DECLARED_BRANCH_TARGETS] = FOUND_TARGETS,
        [DECLARED_CALL_TARGETS] = FOUND_OTHER,
        [DECLARED_PROTOTYPE] = FOUND_OTHER,
        [DECLARED_FUNCTION] = FOUND_FUNCTION,
        [DECLARED_KERNEL] = FOUND_KERNEL,
    };
    const Declared *declared = declared_at(subject->resolved, name);
    Found found = {.kind = kinds[declared->kind]};
    if (declared->kind == DECLARED_REGISTER || declared->kind == DECLARED_VARIABLE)
        found = found_data(declared);
    else if (declared->kind == DECLARED_SPECIAL)
        found = found_special(subject->module, name);
    found.declared = declared;
    if (found.kind)
        read_suffix(subject->module, name, &found);
    return found;
}

static bool is_single(Text literal) {
    return literal.length > 1 && (literal.data[1] | 0x20) == 'f';
}

const Operand *find_bare_single(const Module *module, const Operand *nodes, size_t count) {
    for (const Operand *node = nodes; node && node < nodes + count; node++)
        if (node->kind >= OPERAND_CONDITIONAL)
            for_each_child (child, node)
                if (child->kind == OPERAND_FLOAT && is_single(operand_text(module, child)))
                    return child;
    return NULL;
}

/* A comparison of floats is an integer. FOUND_OTHER if it is no constant. */
static FoundKind kind_of_constant(const Module *module, const Operand *operand) {
    FoundKind kind = FOUND_INTEGER;
    bool compares = false;
    for (const Operand *node = operand; node < operand_next(operand); node++) {
        if (operand_is_identifier(node) || node->kind == OPERAND_STRING || node->kind == OPERAND_APPLY ||
            node->kind == OPERAND_ADDRESS || node->kind == OPERAND_VECTOR || node->kind == OPERAND_SEQUENCE)
            return FOUND_OTHER;
        if (node->kind == OPERAND_FLOAT)
            kind = is_single(operand_text(module, node)) ? FOUND_SINGLE : FOUND_DOUBLE;
        compares |= node->kind >= OPERAND_LESS && node->kind <= OPERAND_NOT_EQUAL;
    }
    return compares && kind != FOUND_INTEGER ? FOUND_UNKNOWN : kind;
}

/* ptxas reads a+4-8 as a name plus all the rest, so the name is the first leaf, right under a sum. */
static Found found_offset(const Subject *subject, const Operand *expression) {
    const Operand *base = expression;
    for (; base->kind >= OPERAND_MULTIPLY; base++)
        if (kind_of_constant(subject->module, operand_next(base + 1)) != FOUND_INTEGER)
            return (Found){.kind = FOUND_OTHER};
    if (!operand_is_identifier(base) || base[-1].kind != OPERAND_ADD)
        return (Found){.kind = FOUND_OTHER};
    Found found = found_name(subject, base);
    found.kind = found.kind ? FOUND_OFFSET : FOUND_UNKNOWN;
    return found;
}

Found operand_found(const Subject *subject, const Operand *operand) {
    if (operand_is_identifier(operand))
        return found_name(subject, operand);
    if (operand->kind == OPERAND_VECTOR)
        return (Found){.kind = FOUND_VECTOR, .lanes = count_children(operand)};
    if (operand->kind == OPERAND_ADDRESS ||
        (operand->kind == OPERAND_SEQUENCE && operand[1].kind == OPERAND_ADDRESS))
        return (Found){.kind = FOUND_ADDRESS};
    if (operand->kind == OPERAND_INDEX && operand_is_identifier(operand + 1)) {
        Found found = found_name(subject, operand + 1);
        bool is_in_registers = found.kind == FOUND_REGISTER && found.declared->is_array;
        found.kind = found.kind && !is_in_registers ? FOUND_ELEMENT : FOUND_UNKNOWN;
        return found;
    }
    FoundKind kind = kind_of_constant(subject->module, operand);
    if (kind != FOUND_OTHER || operand->kind < OPERAND_MULTIPLY)
        return (Found){.kind = kind};
    if (operand->kind == OPERAND_OR && operand[1].kind != OPERAND_ADD)
        return (Found){.kind = FOUND_PAIR};
    return found_offset(subject, operand);
}

const char *operand_excerpt(Arena *arena, const Module *module, const Operand *operand) {
    enum { LONGEST_SHOWN = 40 };
    Text text =
        operand_is_leaf(operand) ? operand_text(module, operand) : source_text(module->source, operand->span);
    size_t shown = 0;
    while (shown < text.length && shown < LONGEST_SHOWN && isprint((unsigned char)text.data[shown]))
        shown++;
    return arena_format(arena, "%.*s%s", (int)shown, text.data, shown < text.length ? "..." : "");
}

static const char *data_phrase(Arena *arena, Found found) {
    const char *vector = found.lanes ? arena_format(arena, ".v%u ", found.lanes) : "";
    if (found.kind == FOUND_REGISTER)
        return arena_format(arena, "%s%s", vector, type_spelling(found.type));
    if (found.kind == FOUND_SPECIAL)
        return arena_format(arena, "a special register of %s%s", vector, type_spelling(found.type));
    if (found.kind == FOUND_OPAQUE)
        return arena_format(arena, "a %s", directive_spelling(found.declared->type));
    return arena_format(arena, "%s in %s", found.kind == FOUND_ELEMENT ? "an element" : "a variable",
                        directive_spelling(found.declared->space));
}

const char *found_phrase(Arena *arena, const Subject *subject, const Operand *operand) {
    static const char *const phrases[] = {
        [FOUND_UNKNOWN] = "something else", [FOUND_OFFSET] = "a sum",
        [FOUND_INTEGER] = "an integer",     [FOUND_SINGLE] = "a 32-bit float",
        [FOUND_DOUBLE] = "a 64-bit float",  [FOUND_SINK] = "the sink",
        [FOUND_LABEL] = "a label",          [FOUND_TARGETS] = "a .branchtargets",
        [FOUND_FUNCTION] = "a function",    [FOUND_KERNEL] = "a kernel",
        [FOUND_ADDRESS] = "an address",     [FOUND_PAIR] = "a pair",
        [FOUND_OTHER] = "not one",
    };
    Found found = operand_found(subject, operand);
    const char *text = operand_excerpt(arena, subject->module, operand);
    if (found.kind == FOUND_VECTOR)
        return arena_format(arena, "this vector has %u lane%s", found.lanes, found.lanes == 1 ? "" : "s");
    const char *phrase = phrases[found.kind];
    if (!phrase && (!found.declared || (found.kind == FOUND_ELEMENT && !found.declared->space)))
        phrase = phrases[FOUND_OTHER];
    return arena_format(arena, "%s is %s", text, phrase ? phrase : data_phrase(arena, found));
}
