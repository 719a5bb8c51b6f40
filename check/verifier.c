/* The verifier's one walk over the module. */
#include "check/symbols/verifier.h"

enum { SHAPE_SLOT_BITS = 11 };

typedef struct {
    Verifier verifier;
    VECTOR(const Declared *) declared;
    uint64_t right_shapes[1 << SHAPE_SLOT_BITS];
} Walk;

static uint64_t mix(uint64_t shape, uint64_t part) {
    return ((shape << 29 | shape >> 35) ^ part) * 0x9E3779B97F4A7C15U;
}

/* 0 if the name needs a closer look. */
static uint64_t shape_of_name(Verifier *verifier, const Operand *identifier) {
    const Entry *entry = table_find(verifier->table, identifier);
    NameId name = identifier->value;
    if (!entry)
        return name && name_facts(verifier->module, name)->special ? mix(1, name) : 0;
    if (!name || name_facts(verifier->module, name)->base == name)
        return entry->declared.shape;
    return mix(entry->declared.shape, text_hash(name_suffix(verifier->module, name)));
}

static uint64_t shape_of_float(Text literal) {
    return OPERAND_FLOAT | (uint64_t)(isalpha(literal.data[1]) ? literal.data[1] : 0) << 8;
}

/* A hash of what check/declared.h calls the shape, or 0 if a name needs a closer look. */
static uint64_t shape_of(Verifier *verifier, const Statement *statement) {
    const char *source = verifier->module->source->text;
    uint64_t shape = mix(0, statement->name << 1 | statement->guarded);
    for_each_node (node, statement) {
        uint64_t part = 0;
        if (node->kind == OPERAND_REGISTER && !node->value)
            part = table_quick_shape(verifier->table, source, node->span);
        else if (node->kind == OPERAND_FLOAT)
            part = ~shape_of_float(operand_text(verifier->module, node));
        else if (node->kind != OPERAND_NAME && node->kind != OPERAND_REGISTER)
            part = ~(node->kind | (node->kind == OPERAND_INTEGER ? 0 : (uint64_t)node->value << 8));
        if (!part && !(part = shape_of_name(verifier, node)))
            return 0;
        shape = mix(shape, part);
    }
    return shape;
}

/* Returns whether every instruction of this shape is right. */
static bool judge_instruction(Walk *walk, const Statement *statement) {
    Verifier *verifier = &walk->verifier;
    walk->declared.count = 0;
    for_each_node (node, statement)
        VECTOR_PUSH(verifier->arena, &walk->declared,
                    operand_is_identifier(node) ? resolve_use(verifier, statement, node) : NULL);
    Resolved instruction = {statement, verifier->function, walk->declared.items};
    return statement_role(verifier->module, instruction.statement) != ROLE_CALL;
}

static void walk_instruction(Walk *walk, const Statement *statement) {
    uint64_t shape = shape_of(&walk->verifier, statement);
    uint64_t *slot = &walk->right_shapes[shape >> (64 - SHAPE_SLOT_BITS)];
    if ((!shape || *slot != shape) && judge_instruction(walk, statement))
        *slot = shape;
}

static void walk_list(Walk *walk, const StatementList *list, DeclaredPlace place);

static void walk_function(Walk *walk, const Statement *statement) {
    Verifier *verifier = &walk->verifier;
    const Function *function = statement->function;
    declare_function(verifier, statement);
    if (!function->has_body)
        return;
    verifier->function = function;
    table_open(verifier->table);
    walk_list(walk, &function->results, PLACE_RESULT);
    walk_list(walk, &function->parameters,
              function->kind == FUNCTION_KERNEL ? PLACE_KERNEL_PARAMETER : PLACE_PARAMETER);
    walk_list(walk, &function->body, PLACE_BODY);
    table_close(verifier->table);
    verifier->function = NULL;
}

static void walk_list(Walk *walk, const StatementList *list, DeclaredPlace place) {
    Verifier *verifier = &walk->verifier;
    for_each_statement (statement, list) {
        if (statement->kind == STATEMENT_INSTRUCTION)
            walk_instruction(walk, statement);
        else if (statement->kind == STATEMENT_LABEL)
            declare_label(verifier, statement);
        else if (statement->kind == STATEMENT_DECLARATION)
            declare_variables(verifier, statement, place);
        else if (statement->kind == STATEMENT_OPEN)
            table_open(verifier->table);
        else if (statement->kind == STATEMENT_CLOSE)
            table_close(verifier->table);
        else if (statement->kind == STATEMENT_FUNCTION)
            walk_function(walk, statement);
    }
}

void check_verifier(Rewrite *rewrite) {
    Walk *walk = ARENA_NEW(rewrite->scratch, Walk);
    walk->verifier = (Verifier){.rewrite = rewrite,
                                .module = rewrite->module,
                                .arena = rewrite->scratch,
                                .table = table_new(rewrite->scratch, rewrite->module)};
    walk_list(walk, &rewrite->module->top, PLACE_MODULE);
}
