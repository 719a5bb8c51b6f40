#include "api/source_lines.h"

#include "tree/constant.h"

static const char message[] = "compiled from here";

typedef struct {
    uint64_t file, line, column;
} Place;

/* The last three operands of a sequence. */
static bool read_place(const Module *module, const Operand *sequence, Place *place) {
    const Operand *end = operand_next(sequence);
    return sequence->kind == OPERAND_SEQUENCE && sequence->value >= 3 && operand_is_leaf(end - 3) &&
           operand_integer(module, end - 3, &place->file) && operand_integer(module, end - 2, &place->line) &&
           operand_integer(module, end - 1, &place->column);
}

static bool read_loc(const Module *module, const Statement *statement, Place *place) {
    return statement_is(statement, DIRECTIVE_LOC) && statement->node_count &&
           read_place(module, statement->operands, place) && place->line && place->line <= UINT32_MAX;
}

static bool read_inlined_at(const Module *module, const Statement *loc, Place *place) {
    for_each_operand (operand, loc)
        if (operand->kind == OPERAND_SEQUENCE && operand[1].kind == OPERAND_NAME &&
            text_is(operand_text(module, operand + 1), "inlined_at"))
            return read_place(module, operand, place);
    return false;
}

/* Code that was inlined from another file, as a rule a header of CUDA's, stands for the call that brought it.
 */
static Place in_own_file(const Module *module, const Function *function, const Statement *loc, Place place,
                         uint64_t file) {
    Place other;
    while (place.file != file && read_inlined_at(module, loc, &place)) {
        do {
            if (loc-- == function->body.items)
                return place;
        } while (!read_loc(module, loc, &other) || memcmp(&other, &place, sizeof place) != 0);
    }
    return place;
}

/* By the last .loc before the offset. The first one is the function's own line. */
static bool place_in(const Module *module, const Function *function, uint32_t offset, Place *place) {
    const Statement *found = NULL;
    Place first = {0}, next;
    for_each_statement (statement, &function->body) {
        if (found && statement->span.start > offset && statement->change != CHANGE_INSERTED)
            break;
        if (!read_loc(module, statement, &next))
            continue;
        first = found ? first : next;
        *place = next;
        found = statement;
    }
    if (found)
        *place = in_own_file(module, function, found, *place, first.file);
    return found;
}

static const Function *function_at(const Module *module, uint32_t offset) {
    for_each_item (function, &module->functions)
        if ((*function)->has_body && (*function)->span.start <= offset && offset < (*function)->span.end)
            return *function;
    return NULL;
}

/* An old form gives the folder and the name as two strings. */
static const char *file_named(Arena *arena, const Module *module, uint64_t number) {
    for_each_statement (statement, &module->top) {
        if (!statement_is(statement, DIRECTIVE_FILE))
            continue;
        Buffer path = {0};
        uint64_t declared = 0;
        for_each_node (node, statement) {
            Text text = operand_is_leaf(node) ? operand_text(module, node) : TEXT("");
            if (node->kind == OPERAND_INTEGER && !path.count)
                operand_integer(module, node, &declared);
            else if (node->kind == OPERAND_STRING && declared == number)
                buffer_format(arena, &path, "%s%.*s", path.count ? "/" : "", (int)text.length - 2,
                              text.data + 1);
            else if (node->kind == OPERAND_STRING)
                break;
        }
        if (path.count)
            return buffer_text(arena, &path).data;
    }
    return NULL;
}

static bool has_files(const Module *module) {
    for_each_statement (statement, &module->top)
        if (statement_is(statement, DIRECTIVE_FILE))
            return true;
    return false;
}

void source_lines_note(Arena *scratch, const Module *module, Diagnostics *diagnostics) {
    if (!diagnostics->listed.count || !has_files(module))
        return;
    for_each_item (diagnostic, &diagnostics->listed) {
        Location at = (*diagnostic)->location;
        if ((*diagnostic)->severity == SEVERITY_REMARK || !at.line ||
            strcmp(at.file, module->source->name) != 0)
            continue;
        uint32_t offset = source_line(module->source, at.line).start + (at.column ? at.column - 1 : 0);
        const Function *function = function_at(module, offset);
        Place place;
        const char *file = function && place_in(module, function, offset, &place)
                               ? file_named(scratch, module, place.file)
                               : NULL;
        if (file)
            note(diagnostics, *diagnostic,
                 (Location){.file = file, .line = (uint32_t)place.line, .column = (uint32_t)place.column},
                 "%s", message);
    }
}

const Note *source_line_of(const Diagnostic *diagnostic) {
    for (const Note *next = diagnostic->notes; next; next = next->next)
        if (!strcmp(next->message, message))
            return next;
    return NULL;
}
