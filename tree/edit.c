#include "tree/edit.h"

#include <inttypes.h>
#include <stdio.h>

enum { NUMBER_SIZE = sizeof "-18446744073709551615" };

struct Insertion {
    Statement statement;
    uint32_t index;
    Insertion *earlier;
};

Operand make_leaf(OperandKind kind, NameId spelling) {
    return (Operand){.kind = kind, .value = spelling};
}

Operand make_parent(OperandKind kind, uint32_t descendants) {
    return (Operand){.kind = kind, .value = descendants};
}

Operand make_integer(Module *module, int64_t value) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRId64, value);
    return make_leaf(OPERAND_INTEGER, module_name(module, text));
}

Operand make_unsigned(Module *module, uint64_t value) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, value);
    return make_leaf(OPERAND_INTEGER, module_name(module, text));
}

Statement make_statement(Module *module, StatementKind kind, NameId name, const Operand *nodes,
                         uint32_t node_count, Span origin) {
    Statement statement = {origin, .name = name, .kind = kind, .change = CHANGE_INSERTED,
                           .node_count = node_count};
    if (node_count)
        statement.operands = arena_copy(module->arena, nodes, node_count * sizeof *nodes);
    for_each_node (node, &statement)
        if (!node->span.end)
            node->span = origin;
    return statement;
}

/* Interns the start of each name that a fresh one could be the start of, so that it is seen as taken. */
static void reserve_taken_prefixes(Module *module, Text stem) {
    for (NameId name = (NameId)names_count(&module->names); name; name--) {
        Text text = name_text(module, name);
        const char *end = text_starts_with(text, stem)
                              ? memchr(text.data + stem.length, '_', text.length - stem.length)
                              : NULL;
        if (end)
            module_intern(module, (Text){text.data, (size_t)(end + 1 - text.data)});
    }
}

NameId make_fresh_name(Module *module, const char *stem) {
    NameId stem_name = module_name(module, stem);
    if (!name_facts(module, stem_name)->is_fresh_stem) {
        module->facts.items[stem_name - 1].is_fresh_stem = true;
        reserve_taken_prefixes(module, text_of(stem));
    }
    for (;;) {
        Text text = text_of(arena_format(module->arena, "%s%" PRIu32 "_", stem, module->fresh_names++));
        if (!names_find(&module->names, text))
            return module_intern(module, text);
    }
}

static void mark_edited(StatementList *list) {
    for (; list; list = list->parent)
        list->edited = true;
}

/* Gives the subtree at `index` room for `size` nodes. */
static void resize_subtree(Module *module, Statement *statement, uint32_t index, uint32_t size) {
    const Operand *old = statement->operands;
    uint32_t old_size = operand_size(&old[index]), after = statement->node_count - index - old_size;
    Operand *nodes = ARENA_ARRAY(module->arena, Operand, index + size + after);
    memcpy(nodes, old, index * sizeof *nodes);
    memcpy(nodes + index + size, old + index + old_size, after * sizeof *nodes);
    for (uint32_t i = 0; i < index; i++)
        if (i + operand_size(&old[i]) > index)
            nodes[i].value += size - old_size;
    statement->operands = nodes;
    statement->node_count = index + size + after;
}

void edit_replace_operand(Module *module, StatementList *list, Statement *statement, Operand *operand,
                          const Operand *replacement) {
    uint32_t index = (uint32_t)(operand - statement->operands), size = operand_size(replacement);
    Operand root = *replacement;
    if (operand_is_leaf(&root)) /* its span will no longer give its text */
        root.value = operand_name(module, &root);
    root.span = operand->span;
    root.edited = true;
    if (size != operand_size(operand))
        resize_subtree(module, statement, index, size);
    memmove(statement->operands + index, replacement, size * sizeof *replacement);
    statement->operands[index] = root;
    statement->only_registers = false;
    if (statement->change == CHANGE_NONE)
        statement->change = CHANGE_OPERANDS;
    mark_edited(list);
}

void edit_replace_statement(StatementList *list, Statement *statement, Statement replacement) {
    replacement.span = statement->span;
    replacement.change = statement->change == CHANGE_INSERTED ? CHANGE_INSERTED : CHANGE_REPLACED;
    *statement = replacement;
    mark_edited(list);
}

void edit_remove_statement(StatementList *list, Statement *statement) {
    edit_replace_statement(
        list, statement,
        (Statement){.name = statement->name, .kind = STATEMENT_REMOVED, .only_registers = true});
}

void edit_remove_run(StatementList *list, uint32_t first, uint32_t end) {
    Statement *whole = NULL;
    for (Statement *statement = list->items + first; statement < list->items + end; statement++) {
        bool is_in_source = statement->change != CHANGE_INSERTED;
        edit_remove_statement(list, statement);
        statement->name = NO_NAME;
        if (is_in_source && whole) {
            whole->span.end = statement->span.end;
            statement->change = CHANGE_INSERTED;
        } else if (is_in_source) {
            whole = statement;
        }
    }
}

void edit_insert_before(Module *module, StatementList *list, uint32_t index, Statement statement) {
    Insertion *insertion = ARENA_NEW(module->arena, Insertion);
    statement.change = CHANGE_INSERTED;
    *insertion = (Insertion){statement, index, list->pending};
    list->pending = insertion;
}

void edit_finish(Module *module, StatementList *list) {
    if (!list->pending)
        return;
    /* A counting sort: first how many go before each index, then where each group ends. */
    uint32_t *ends = ARENA_ARRAY(module->arena, uint32_t, list->count + 1), total = 0;
    for (const Insertion *insertion = list->pending; insertion; insertion = insertion->earlier, total++)
        ends[insertion->index]++;
    Statement *items = arena_alloc(module->arena, ((size_t)list->count + total) * sizeof *items);
    for (uint32_t i = 0, inserted = 0; i <= list->count; i++) {
        inserted += ends[i];
        ends[i] = i + inserted;
        if (i < list->count)
            items[ends[i]] = list->items[i];
    }
    for (const Insertion *insertion = list->pending; insertion; insertion = insertion->earlier)
        items[--ends[insertion->index]] = insertion->statement;
    list->items = items;
    list->count += total;
    list->pending = NULL;
    mark_edited(list);
}

void edit_set_version(Module *module, Version version) {
    if (version == module->version)
        return;
    Statement *statement = &module->top.items[0];
    Operand number = make_leaf(
        OPERAND_FLOAT, module_name(module, arena_format(module->arena, "%u.%u", VERSION_ARG(version))));
    edit_replace_operand(module, &module->top, statement, statement->operands, &number);
    module->version = version;
}
