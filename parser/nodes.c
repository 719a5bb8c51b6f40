/* Operands are read children first, and turned to the tree's order when their statement ends. */
#include "base/limits.h"
#include "parser/state.h"

Phrase push_leaf(Parser *parser, OperandKind kind, Phrase token) {
    VECTOR_PUSH(parser->scratch, &parser->nodes, (Operand){token.span, .kind = kind, .value = token.name});
    return token;
}

/* Counts whole subtrees back from the last, for as long as they lie within the span. */
static uint32_t count_descendants(const Parser *parser, Span span) {
    size_t first = parser->nodes.count;
    while (first && parser->nodes.items[first - 1].span.start >= span.start)
        first -= operand_size(&parser->nodes.items[first - 1]);
    return (uint32_t)(parser->nodes.count - first);
}

Phrase push_parent(Parser *parser, OperandKind kind, Phrase first, Phrase last) {
    Span span = span_over(first.span, last.span);
    uint32_t descendants = parser->nodes.count < MAX_TERMS ? count_descendants(parser, span) : 0;
    VECTOR_PUSH(parser->scratch, &parser->nodes, (Operand){span, .kind = kind, .value = descendants});
    return (Phrase){.span = span};
}

Phrase join_words(Parser *parser, Phrase word, Phrase dotted) {
    Span span = span_over(word.span, dotted.span);
    Text start = word.name ? name_text(parser->module, word.name) : parser_text(parser, word.span);
    if (start.length > MAX_SPACED_NAME) {
        if (word.span.end - word.span.start < 2 * MAX_SPACED_NAME || !parser->failed)
            syntax_error(parser, span, "this name passes the limit of %d bytes for one with spaces in it",
                         MAX_SPACED_NAME);
        return (Phrase){.span = span, .name = word.name};
    }
    char joined[2 * MAX_SPACED_NAME];
    Text end = parser_text(parser, dotted.span);
    char *room =
        end.length < MAX_SPACED_NAME ? joined : arena_alloc(parser->scratch, start.length + end.length + 1);
    *(char *)mempcpy(mempcpy(room, start.data, start.length), end.data, end.length) = '\0';
    return (Phrase){.span = span, .name = module_name(parser->module, room)};
}

/* A node moves to where its subtree starts, plus one place for each ancestor. */
static bool reorder(const Operand *from, uint32_t count, Operand *to) {
    uint32_t ancestor_starts[MAX_NESTING], depth = 0;
    for (uint32_t i = count; i--;) {
        while (depth && ancestor_starts[depth - 1] > i)
            depth--;
        uint32_t start = i + 1 - operand_size(&from[i]);
        to[start + depth] = from[i];
        if (start == i)
            continue;
        if (depth == MAX_NESTING)
            return false;
        ancestor_starts[depth++] = start;
    }
    return true;
}

Statement take_nodes(Parser *parser, StatementKind kind, NameId name, Span span) {
    Statement statement = {span, .name = name, .kind = kind, .only_registers = true};
    uint32_t count = (uint32_t)parser->nodes.count;
    parser->nodes.count = 0;
    parser->in_initializer = false;
    if (!count)
        return statement;
    if (count >= MAX_TERMS) {
        syntax_error(parser, span, "this statement passes the limit of %d terms; split it", MAX_TERMS);
        return statement;
    }
    Operand *operands = arena_alloc(parser->module->arena, count * sizeof *operands);
    if (!reorder(parser->nodes.items, count, operands)) {
        report_nesting(parser, span);
        return statement;
    }
    statement.operands = operands;
    statement.node_count = count;
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind == OPERAND_NAME)
            statement.only_registers = false;
    return statement;
}
