#include "ir/singles.h"

#include "ir/own_names.h"
#include "tree/declaration.h"
#include "tree/edit.h"

/* A place where a single that is to move is named, its own declaration among them. */
typedef struct {
    uint32_t statement, node, single;
} Mention;

typedef struct {
    Module *module;
    Arena *arena;
    ScopeWalker *walker;
    StatementList *body;
    uint32_t prologue_end;
    NameTable names;         /* all that the function uses */
    VECTOR(uint32_t) owners; /* for each: the one single that it ever means, or 0 */
    VECTOR(Mention) mentions;
    NameId *prefixes; /* by statement: what the new names of a single start with, if it needs them */
} Hoister;

uint32_t single_length(const Statement *statement) {
    if (statement->kind == STATEMENT_LABEL) {
        const Statement *next = statement + 1;
        bool is_prototype = next->kind == STATEMENT_FUNCTION && next->function->kind == FUNCTION_PROTOTYPE;
        return is_prototype || statement_is(next, DIRECTIVE_CALLTARGETS) ? 2 : 0;
    }
    return statement->kind == STATEMENT_DECLARATION && statement->name != DIRECTIVE_REG &&
           statement->name != DIRECTIVE_PARAM;
}

uint32_t prologue_end(const Module *module, const Function *function) {
    const Statement *statement = function->body.items + 1;
    for (;;) {
        if (statement->kind == STATEMENT_DECLARATION || statement->kind == STATEMENT_REMOVED ||
            is_own_label(module, statement, CAP_LABEL))
            statement++;
        else if (single_length(statement))
            statement += single_length(statement);
        else
            return (uint32_t)(statement - function->body.items);
    }
}

static Text base_text(Module *module, const Operand *identifier) {
    return name_text(module, name_facts(module, operand_name(module, identifier))->base);
}

static void add_parameters(Arena *arena, NameTable *names, Module *module, const Function *function) {
    for_each_statement (parameter, &function->parameters)
        names_intern(arena, names,
                     base_text(module, declarator_name(declaration_read(parameter).declarators)));
}

const Statement *prologue_hider(Analyser *analyser, const Function *function) {
    Module *module = analyser->module;
    NameTable parameters = {0}, stems = {0};
    add_parameters(analyser->function_arena, &parameters, module, function);
    for_each_item (name, &parameters.texts)
        names_intern(analyser->function_arena, &stems, scope_range_stem(*name));
    for (uint32_t i = prologue_end(module, function); --i;) {
        const Statement *statement = &function->body.items[i];
        if (statement->kind != STATEMENT_DECLARATION)
            continue;
        for_each_declarator(operand, statement) {
            Declarator declarator = declarator_read(module, operand);
            NameId name = operand_name(module, declarator.name);
            if (name_facts(module, name)->special ||
                names_find(declarator.is_range ? &stems : &parameters, name_text(module, name)))
                return statement;
        }
    }
    return NULL;
}

/* Its index, if it is a single that is to move; or 0. */
static uint32_t moving_single(const Hoister *hoister, const Statement *statement) {
    uintptr_t index = ((uintptr_t)statement - (uintptr_t)hoister->body->items) / sizeof *statement;
    bool moves = index < hoister->body->count && index >= hoister->prologue_end && single_length(statement);
    return moves ? (uint32_t)index : 0;
}

static void note_meaning(Hoister *hoister, Text name, uint32_t single) {
    NameId id = names_intern(hoister->arena, &hoister->names, name);
    if (id > hoister->owners.count)
        VECTOR_PUSH(hoister->arena, &hoister->owners, single);
    else if (hoister->owners.items[id - 1] != single)
        hoister->owners.items[id - 1] = 0;
}

static void note_statement(Hoister *hoister, uint32_t index) {
    Statement *statement = &hoister->body->items[index];
    scope_step(hoister->walker, statement);
    if (statement->kind == STATEMENT_LABEL)
        note_meaning(hoister, name_text(hoister->module, statement->name), moving_single(hoister, statement));
    if (statement->kind == STATEMENT_FUNCTION || statement_is(statement, DIRECTIVE_LOC))
        return;
    for_each_node (node, statement) {
        if (!operand_is_identifier(node))
            continue;
        bool is_range = node > statement->operands && node[-1].kind == OPERAND_RANGE;
        uint32_t single =
            moving_single(hoister, is_range ? statement : scope_find(hoister->walker, node).statement);
        if (node->kind == OPERAND_NAME)
            note_meaning(hoister, base_text(hoister->module, node), is_range ? 0 : single);
        if (single)
            VECTOR_PUSH(hoister->arena, &hoister->mentions,
                        (Mention){index, (uint32_t)(node - statement->operands), single});
    }
}

static bool can_keep_name(const Hoister *hoister, Text name, uint32_t single) {
    NameId id = names_find(&hoister->names, name);
    Text stem = scope_range_stem(name);
    return name.data[0] != '%' && hoister->owners.items[id - 1] == single &&
           (stem.length == name.length || !names_find(&hoister->names, stem));
}

static void check_name(Hoister *hoister, Text name, uint32_t single) {
    if (!hoister->prefixes[single] && !can_keep_name(hoister, name, single))
        hoister->prefixes[single] = make_fresh_name(hoister->module, "$ptxrw_once");
}

static NameId new_name(const Hoister *hoister, Text name, uint32_t single) {
    Text prefix = name_text(hoister->module, hoister->prefixes[single]);
    const char *mark = text_take(&name, TEXT("%")) ? "0" : "";
    return module_name(hoister->module,
                       arena_format(hoister->arena, "%.*s%s%.*s", TEXT_ARG(prefix), mark, TEXT_ARG(name)));
}

static void rename_mentions(Hoister *hoister) {
    Module *module = hoister->module;
    for_each_item (mention, &hoister->mentions)
        check_name(hoister,
                   base_text(module, &hoister->body->items[mention->statement].operands[mention->node]),
                   mention->single);
    for_each_item (mention, &hoister->mentions) {
        Statement *statement = &hoister->body->items[mention->statement];
        Operand *node = &statement->operands[mention->node];
        if (!hoister->prefixes[mention->single])
            continue;
        Operand renamed =
            make_leaf(OPERAND_NAME, new_name(hoister, operand_text(module, node), mention->single));
        edit_replace_operand(module, hoister->body, statement, node, &renamed);
    }
}

static void move_single(Hoister *hoister, uint32_t index) {
    Statement *first = &hoister->body->items[index];
    uint32_t length = single_length(first);
    if (first->kind == STATEMENT_LABEL) {
        Text name = name_text(hoister->module, first->name);
        check_name(hoister, name, index);
        if (hoister->prefixes[index])
            first->name = new_name(hoister, name, index);
        if (first[1].kind == STATEMENT_FUNCTION)
            first[1].name = first[1].function->name = first->name;
    }
    for (Statement *statement = first; statement < first + length; statement++) {
        edit_insert_before(hoister->module, hoister->body, hoister->prologue_end, *statement);
        edit_remove_statement(hoister->body, statement);
    }
}

void hoist_singles(Analyser *analyser, Function *function) {
    StatementList *body = &function->body;
    Hoister hoister = {analyser->module, analyser->function_arena, analyser->walker, body,
                       .prologue_end = prologue_end(analyser->module, function)};
    uint32_t first = hoister.prologue_end;
    while (first < body->count && !single_length(&body->items[first]))
        first++;
    if (first == body->count)
        return;
    hoister.prefixes = ARENA_ARRAY(hoister.arena, NameId, body->count);
    add_parameters(hoister.arena, &hoister.names, hoister.module, function);
    while (hoister.owners.count < names_count(&hoister.names))
        VECTOR_PUSH(hoister.arena, &hoister.owners, 0);
    scope_enter(hoister.walker, function);
    for (uint32_t i = 0; i < body->count; i++)
        note_statement(&hoister, i);
    rename_mentions(&hoister);
    for (uint32_t i = first; i < body->count; i++)
        if (single_length(&body->items[i]))
            move_single(&hoister, i);
    edit_finish(hoister.module, body);
}
