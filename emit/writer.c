#include "emit/writer.h"

#include "emit/comments.h"
#include "emit/print.h"

/* Where the statements that are inserted into a list go. */
typedef enum { LAYOUT_BODY, LAYOUT_OWN_LINES, LAYOUT_ONE_LINE } Layout;

typedef struct {
    Printer printer;
    const Source *source;
    Text line_ending;
    TextEdits edits;
    uint32_t edited_to;
} Writer;

static bool is_space(char character) {
    return character == ' ' || character == '\t';
}

static bool is_line_break(char character) {
    return character == '\n' || character == '\r';
}

/* Whether two characters would be read as one token, or as the start of a comment. */
static bool would_join(char left, char right) {
    const char *apart = " \t\r\n,;:(){}[]+-|!@~<>=/*";
    return left == '/' ? right == '/' || right == '*' : !strchr(apart, left) && !strchr(apart, right);
}

/* Puts what was printed in place of the span. */
static void add_edit(Writer *writer, Span replaced) {
    const char *text = writer->source->text;
    Buffer *out = &writer->printer.out;
    char before = replaced.start ? text[replaced.start - 1] : ' ', after = text[replaced.end];
    bool space_before = out->count && would_join(before, out->items[0]);
    if (would_join(out->count ? VECTOR_LAST(out) : before, after))
        print(&writer->printer, TEXT(" "));
    char *copy = arena_alloc(writer->printer.arena, out->count + 1);
    copy[0] = ' ';
    if (out->count)
        memcpy(copy + 1, out->items, out->count);
    VECTOR_PUSH(writer->printer.arena, &writer->edits,
                (TextEdit){replaced, {copy + !space_before, out->count + space_before}});
    writer->edited_to = replaced.end;
    out->count = 0;
}

static uint32_t before_spaces(const Writer *writer, uint32_t offset) {
    while (offset > writer->edited_to && is_space(writer->source->text[offset - 1]))
        offset--;
    return offset;
}

static uint32_t after_spaces(const Writer *writer, uint32_t offset) {
    while (is_space(writer->source->text[offset]))
        offset++;
    return offset;
}

static bool is_line_start(const Writer *writer, uint32_t offset) {
    return !offset || is_line_break(writer->source->text[offset - 1]);
}

static void keep_comments(Writer *writer, Span span) {
    Comment comment;
    for (uint32_t at = span.start; next_comment(writer->source, &at, span.end, &comment);) {
        print(&writer->printer, comment.text);
        print(&writer->printer, comment.ends_line ? writer->line_ending : TEXT(" "));
        if (comment.ends_line)
            print(&writer->printer,
                  source_text(writer->source, (Span){before_spaces(writer, span.start), span.start}));
    }
}

static void write_removal(Writer *writer, Span span) {
    const char *text = writer->source->text;
    uint32_t left = before_spaces(writer, span.start), right = after_spaces(writer, span.end);
    if (!is_line_start(writer, left))
        span.start = left;
    else if (is_line_break(text[right]) || !text[right])
        span = (Span){left, right + (text[right] != '\0') + (text[right] == '\r' && text[right + 1] == '\n')};
    else
        span.end = right;
    add_edit(writer, span);
}

/* A section's comments describe its data, and go with it. So do those of a run, which has no name. */
static bool holds_comments_to_keep(const Writer *writer, const Statement *statement) {
    Comment comment;
    uint32_t at = statement->span.start;
    return statement->name != DIRECTIVE_SECTION && statement->name != NO_NAME &&
           next_comment(writer->source, &at, statement->span.end, &comment);
}

/* Neighbours on a line go as one, so that a line that they leave blank goes too. */
static void write_removals(Writer *writer, const Statement *first, const Statement *end) {
    Span run = {0};
    for (const Statement *statement = first; statement < end; statement++) {
        if (statement->change == CHANGE_INSERTED)
            continue;
        bool has_comments = holds_comments_to_keep(writer, statement);
        if (run.end && (has_comments || after_spaces(writer, run.end) != statement->span.start)) {
            write_removal(writer, run);
            run = (Span){0};
        }
        if (has_comments) {
            keep_comments(writer, statement->span);
            add_edit(writer, statement->span);
        } else {
            run = (Span){run.end ? run.start : statement->span.start, statement->span.end};
        }
    }
    if (run.end)
        write_removal(writer, run);
}

static void write_insertions(Writer *writer, const Statement *first, const Statement *end, uint32_t anchor,
                             Layout layout) {
    Printer *printer = &writer->printer;
    const char *text = writer->source->text;
    if (anchor < writer->edited_to)
        anchor = writer->edited_to;
    uint32_t left = before_spaces(writer, anchor);
    bool starts_line = is_line_start(writer, left);
    bool own_lines = layout == LAYOUT_OWN_LINES || (layout == LAYOUT_BODY && starts_line);
    Text indent = starts_line ? source_text(writer->source, (Span){left, anchor}) : TEXT("");
    if (layout == LAYOUT_BODY && !indent.length)
        indent = TEXT("\t");
    for (const Statement *statement = first; statement < end; statement++) {
        if (statement->kind == STATEMENT_REMOVED)
            continue;
        if (printer->out.count || (!starts_line && (own_lines || left == anchor)))
            print(printer, own_lines ? writer->line_ending : TEXT(" "));
        if (own_lines && statement->kind != STATEMENT_LABEL)
            print(printer, indent);
        print_statement(printer, statement);
    }
    if (!printer->out.count)
        return;
    if (own_lines)
        print(printer, writer->line_ending);
    else if (!strchr("; \t\r\n", text[anchor]))
        print(printer, TEXT(" "));
    uint32_t place = own_lines && starts_line ? left : anchor;
    add_edit(writer, (Span){place, place});
}

static void write_operands(Writer *writer, const Statement *statement) {
    const Operand *end = statement->operands + statement->node_count;
    for (const Operand *node = statement->operands; node < end;
         node = node->edited ? operand_next(node) : node + 1) {
        if (!node->edited)
            continue;
        keep_comments(writer, node->span);
        print_operand(&writer->printer, node);
        add_edit(writer, node->span);
    }
}

static void write_list(Writer *writer, const StatementList *list, Layout layout);

static void write_statement(Writer *writer, const Statement *statement) {
    if (statement->change == CHANGE_OPERANDS) {
        write_operands(writer, statement);
    } else if (statement->change == CHANGE_REPLACED) {
        keep_comments(writer, statement->span);
        print_statement(&writer->printer, statement);
        add_edit(writer, statement->span);
    } else if (statement->kind == STATEMENT_FUNCTION) {
        const Function *function = statement->function;
        write_list(writer, &function->results, LAYOUT_ONE_LINE);
        write_list(writer, &function->parameters, LAYOUT_ONE_LINE);
        write_list(writer, &function->directives, function->has_body ? LAYOUT_OWN_LINES : LAYOUT_ONE_LINE);
        write_list(writer, &function->body, LAYOUT_BODY);
    } else if (statement->kind == STATEMENT_SECTION) {
        write_list(writer, &statement->section->body, LAYOUT_BODY);
    }
}

static void write_list(Writer *writer, const StatementList *list, Layout layout) {
    if (!list->edited)
        return;
    const Statement *end = list->items + list->count;
    for (const Statement *statement = list->items; statement < end;) {
        const Statement *kept = statement;
        while (kept < end && (kept->change == CHANGE_INSERTED || kept->kind == STATEMENT_REMOVED))
            kept++;
        if (kept == statement) {
            write_statement(writer, statement++);
            continue;
        }
        write_removals(writer, statement, kept);
        write_insertions(writer, statement, kept, kept < end ? kept->span.start : list->end, layout);
        statement = kept;
    }
}

TextEdits emit_edits(Arena *arena, const Module *module) {
    Writer writer = {{arena, module, {0}}, module->source, .line_ending = source_line_ending(module->source)};
    write_list(&writer, &module->top, LAYOUT_OWN_LINES);
    return writer.edits;
}

TextPieces emit_pieces(Arena *arena, const Source *source, const TextEdits *edits) {
    size_t count = 2 * edits->count + 1;
    TextPieces pieces = {.items = ARENA_ARRAY(arena, Text, count), .capacity = count};
    uint32_t at = 0;
    for_each_item (edit, edits) {
        pieces.items[pieces.count++] = source_text(source, (Span){at, edit->replaced.start});
        pieces.items[pieces.count++] = edit->text;
        at = edit->replaced.end;
    }
    pieces.items[pieces.count++] = source_text(source, (Span){at, source->size});
    return pieces;
}

Text emit_join(Arena *arena, const TextPieces *pieces) {
    size_t length = 0;
    for_each_item (piece, pieces)
        length += piece->length;
    char *text = arena_alloc(arena, length + 1), *at = text;
    for_each_item (piece, pieces)
        if (piece->length)
            at = mempcpy(at, piece->data, piece->length);
    *at = '\0';
    return (Text){text, length};
}
