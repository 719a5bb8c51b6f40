#include "api/render.h"

#include "base/utf8.h"

enum { TAB_WIDTH = 8, LEAST_GUTTER = 5 };

#define BOLD "\033[1m"
#define PLAIN "\033[0m"
#define NOTE_COLOR "\033[1;36m"
#define CUT_MARK "..."

static const char *const severity_colors[] = {
    [SEVERITY_REMARK] = "\033[1;34m", [SEVERITY_WARNING] = "\033[1;35m", [SEVERITY_ERROR] = "\033[1;31m"};

typedef struct {
    Arena *arena;
    Buffer *out;
    bool colored;
} Page;

static void put(const Page *page, const char *text) {
    buffer_append(page->arena, page->out, text_of(text));
}

static void put_style(const Page *page, const char *style) {
    if (page->colored)
        put(page, style);
}

static void put_repeated(const Page *page, const char *text, size_t count) {
    while (count--)
        put(page, text);
}

/* The length of the UTF-8 character that starts the text; 0 if it is malformed or could steer a terminal. */
static size_t printable_length(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t length = utf8_length(text);
    bool is_control =
        bytes[0] < ' ' || bytes[0] == 0x7F || (length == 2 && bytes[0] == 0xC2 && bytes[1] < 0xA0);
    return is_control ? 0 : length;
}

/* Returns the bytes that it took. */
static size_t put_character(const Page *page, Text text) {
    size_t length = printable_length(text);
    buffer_append(page->arena, page->out, length ? (Text){text.data, length} : TEXT("?"));
    return length ? length : 1;
}

static void put_words(const Page *page, const char *words, const char *allowed_controls) {
    for (Text rest = text_of(words); rest.length;) {
        if (strchr(allowed_controls, *rest.data)) {
            VECTOR_PUSH(page->arena, page->out, *rest.data);
            rest = text_after(rest, 1);
        } else {
            rest = text_after(rest, put_character(page, rest));
        }
    }
}

/* Returns the column after the text. */
static size_t put_code(const Page *page, Text code, size_t column) {
    while (code.length) {
        bool is_tab = *code.data == '\t';
        size_t width = is_tab ? TAB_WIDTH - column % TAB_WIDTH : 1;
        if (is_tab)
            put_repeated(page, " ", width);
        code = text_after(code, is_tab ? 1 : put_character(page, code));
        column += width;
    }
    return column;
}

static void put_heading(const Page *page, const Location *location, const char *color, const char *label,
                        const char *message) {
    put_style(page, BOLD);
    put_words(page, location->file ? location->file : "ptxrw", "");
    if (location->line)
        buffer_format(page->arena, page->out, ":%u", location->line);
    if (location->line && location->column)
        buffer_format(page->arena, page->out, ":%u", location->column);
    put(page, ": ");
    put_style(page, color);
    put(page, label);
    put(page, ": ");
    put_style(page, PLAIN);
    put_words(page, message, "\n\t");
}

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

/* Whether the byte is within a UTF-8 character, where the marked text must not end. */
static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static void put_excerpt(const Page *page, const Location *location, const char *color) {
    Text line = location->excerpt;
    size_t caret = at_most(location->caret, line.length);
    size_t width = at_most(location->width, line.length - caret);
    while (caret + width < line.length && is_continuation(line.data[caret + width]))
        width++;

    size_t line_start = page->out->count;
    buffer_format(page->arena, page->out, "%*u", LEAST_GUTTER, location->line);
    size_t gutter = page->out->count - line_start;
    put(page, " | ");
    size_t first = location->cut_before ? put_code(page, TEXT(CUT_MARK), 0) : 0;
    first = put_code(page, (Text){line.data, caret}, first);
    size_t last = put_code(page, (Text){line.data + caret, width}, first);
    put_code(page, text_after(line, caret + width), last);
    put(page, location->cut_after ? CUT_MARK "\n" : "\n");
    if (!location->column)
        return;

    buffer_format(page->arena, page->out, "%*s | %*s", (int)gutter, "", (int)first, "");
    put_style(page, color);
    put(page, "^");
    put_repeated(page, "~", last > first ? last - first - 1 : 0);
    put_style(page, PLAIN);
    put(page, "\n");
}

/* The others say all by their wording, and no flag or page goes by their names. */
static bool shows_name(DiagnosticKind kind) {
    return kind != DIAGNOSTIC_USAGE && kind != DIAGNOSTIC_SYSTEM && kind != DIAGNOSTIC_REMARK;
}

void render_diagnostic(Arena *arena, Buffer *out, const Diagnostic *diagnostic, bool colored) {
    const Page page = {arena, out, colored};
    const char *color = severity_colors[diagnostic->severity];
    put_heading(&page, &diagnostic->location, color, severity_name(diagnostic->severity),
                diagnostic->message);
    if (shows_name(diagnostic->kind))
        buffer_format(arena, out, " [%s]", diagnostic_name(diagnostic->kind));
    put(&page, "\n");
    if (diagnostic->location.excerpt.length)
        put_excerpt(&page, &diagnostic->location, color);
    for (const Note *added = diagnostic->notes; added; added = added->next) {
        put_heading(&page, &added->location, NOTE_COLOR, "note", added->message);
        put(&page, "\n");
    }
}

void render_diagnostics(Arena *arena, Buffer *out, const Diagnostics *diagnostics, size_t first,
                        bool colored) {
    for (size_t i = first; i < diagnostics->listed.count; i++)
        render_diagnostic(arena, out, diagnostics->listed.items[i], colored);
    if (diagnostics->unlisted) {
        const Page page = {arena, out, colored};
        put_heading(&page, &NOWHERE, NOTE_COLOR, "note", "");
        buffer_format(arena, out, "%zu more %s not listed\n", diagnostics->unlisted,
                      diagnostics->unlisted == 1 ? "diagnostic is" : "diagnostics are");
    }
}
