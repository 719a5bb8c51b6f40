/* A hash of what check/declared.h calls an instruction's shape. Every instruction comes through here. */
#include "check/symbols/verifier.h"

static uint64_t mix(uint64_t shape, uint64_t part) {
    return ((shape << 29 | shape >> 35) ^ part) * 0x9E3779B97F4A7C15U;
}

/* Of a name that nothing has declared so far. */
static uint64_t shape_of_stranger(Verifier *verifier, const Statement *statement, const Operand *identifier) {
    NameId name = identifier->value;
    if (name && name_facts(verifier->module, name)->special)
        return mix(1, name);
    if (!name || statement_role(verifier->module, statement) != ROLE_BRANCH ||
        identifier != statement->operands + statement->node_count - 1)
        return 0;
    expect_label(verifier, name, identifier->span);
    return (Declared){.kind = DECLARED_LABEL, .place = PLACE_BODY}.shape;
}

/* 0 if the name needs a closer look. */
static uint64_t shape_of_name(Verifier *verifier, const Statement *statement, const Operand *identifier) {
    Entry *entry = table_find(verifier->table, identifier);
    NameId name = identifier->value;
    if (!entry)
        return shape_of_stranger(verifier, statement, identifier);
    note_use(verifier, entry);
    if (!name || name_facts(verifier->module, name)->base == name)
        return entry->declared.shape;
    return mix(entry->declared.shape, text_hash(name_suffix(verifier->module, name)));
}

/* No name has such a shape. */
static uint64_t shape_of_other(OperandKind kind, uint32_t detail) {
    return ~(kind | (uint64_t)detail << 8);
}

static __attribute__((noinline)) uint64_t shape_of_rare_leaf(Verifier *verifier, const Statement *statement,
                                                             const Operand *leaf) {
    if (operand_is_identifier(leaf))
        return shape_of_name(verifier, statement, leaf);
    char letter = leaf->kind == OPERAND_FLOAT ? operand_text(verifier->module, leaf).data[1] : 0;
    return shape_of_other(leaf->kind, letter >= 'A' ? (uint32_t)letter : 0);
}

uint64_t shape_of_instruction(Verifier *verifier, const Statement *statement) {
    const SymbolTable *table = verifier->table;
    const char *source = verifier->module->source->text;
    uint64_t shape = mix(0, statement->name << 1 | statement->guarded);
    const Operand *nodes = statement->operands;
    for (uint32_t i = 0, count = statement->node_count; i < count; i++) {
        const Operand *node = &nodes[i];
        uint64_t part = 0;
        if (node->kind == OPERAND_REGISTER && !node->value)
            part = table_quick_shape(table, source, node->span);
        else if (node->kind == OPERAND_INTEGER || !operand_is_leaf(node))
            part = shape_of_other(node->kind, node->kind == OPERAND_INTEGER ? 0 : node->value);
        if (!part && !(part = shape_of_rare_leaf(verifier, statement, node)))
            return 0;
        shape = mix(shape, part);
    }
    return shape;
}
