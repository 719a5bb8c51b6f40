#include "rewrite/snippet.h"

#include "parser/parser.h"
#include "tree/edit.h"

#include <assert.h>

typedef struct {
    Arena *scratch;
    Module *module;
    const Module *snippet;
    Span origin;
} Import;

static Import parse(Arena *scratch, Module *module, const char *text, Span origin) {
    static const DiagnosticPolicy usual;
    Diagnostics diagnostics = {.arena = scratch, .policy = &usual};
    Text whole = text_of(arena_format(scratch, ".version 9.0\n.target sm_90\n%s", text));
    const Module *snippet = parse_module(scratch, source_new(scratch, "<snippet>", whole), &diagnostics);
    assert(snippet);
    return (Import){scratch, module, snippet, origin};
}

static NameId import_name(const Import *import, Text name) {
    return module_name(import->module, arena_string(import->scratch, name));
}

static Statement import_statement(const Import *import, const Statement *statement) {
    Operand *nodes = ARENA_ARRAY(import->scratch, Operand, statement->node_count + 1);
    for (uint32_t i = 0; i < statement->node_count; i++) {
        const Operand *node = &statement->operands[i];
        nodes[i] = operand_is_leaf(node)
                       ? make_leaf(node->kind, import_name(import, operand_text(import->snippet, node)))
                       : make_parent(node->kind, node->value);
    }
    NameId name =
        statement->name ? import_name(import, name_text(import->snippet, statement->name)) : NO_NAME;
    Statement copy =
        make_statement(import->module, statement->kind, name, nodes, statement->node_count, import->origin);
    copy.guarded = statement->guarded;
    return copy;
}

void snippet_insert(Arena *scratch, Module *module, StatementList *list, uint32_t index, Text code,
                    Span origin) {
    Import import =
        parse(scratch, module, arena_format(scratch, ".entry k() {\n%.*s}", TEXT_ARG(code)), origin);
    const StatementList *body = &import.snippet->functions.items[0]->body;
    for (uint32_t i = 1; i + 1 < body->count; i++)
        edit_insert_before(module, list, index, import_statement(&import, &body->items[i]));
}

static StatementList import_list(const Import *import, const StatementList *list) {
    StatementList copy = {.items = ARENA_ARRAY(import->module->arena, Statement, list->count + 1)};
    for_each_statement (statement, list)
        copy.items[copy.count++] = import_statement(import, statement);
    return copy;
}

Function snippet_declaration(Arena *scratch, Module *module, Text code, Span origin) {
    Import import = parse(scratch, module, arena_string(scratch, code), origin);
    const Function *parsed = import.snippet->functions.items[0];
    return (Function){.kind = parsed->kind,
                      .linkage = parsed->linkage,
                      .name = import_name(&import, name_text(import.snippet, parsed->name)),
                      .name_span = origin,
                      .span = origin,
                      .head = import_statement(&import, &parsed->head),
                      .has_result_list = parsed->has_result_list,
                      .has_parameter_list = parsed->has_parameter_list,
                      .results = import_list(&import, &parsed->results),
                      .parameters = import_list(&import, &parsed->parameters)};
}
