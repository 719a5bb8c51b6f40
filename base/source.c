#include "base/source.h"

enum { BYTES_PER_MARK = 1024, EXCERPT_BEFORE = 80, EXCERPT_LENGTH = 160 };

Source *source_new(Arena *arena, const char *name, Text bytes) {
    const Text byte_order_mark = TEXT("\xEF\xBB\xBF");
    Text text = text_starts_with(bytes, byte_order_mark) ? text_after(bytes, byte_order_mark.length) : bytes;
    while (text.length && !text.data[text.length - 1])
        text.length--;
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){.name = name, .text = text.data, .size = (uint32_t)text.length, .arena = arena};
    return source;
}

static LineMark advance(const Source *source, LineMark mark, size_t from, size_t to) {
    const char *end = source->text + to;
    for (const char *at = source->text + from; (at = memchr(at, '\n', (size_t)(end - at)));)
        mark = (LineMark){mark.line + 1, (uint32_t)(++at - source->text)};
    return mark;
}

/* Marks keep each look-up short, however many there are and however long the line. */
static LineMark mark_at(Source *source, uint32_t offset) {
    if (!source->marks.count)
        VECTOR_PUSH(source->arena, &source->marks, (LineMark){1, 0});
    size_t index = offset / BYTES_PER_MARK;
    while (source->marks.count <= index) {
        size_t to = source->marks.count * BYTES_PER_MARK;
        LineMark mark = advance(source, VECTOR_LAST(&source->marks), to - BYTES_PER_MARK, to);
        VECTOR_PUSH(source->arena, &source->marks, mark);
    }
    return advance(source, source->marks.items[index], index * BYTES_PER_MARK, offset);
}

/* Where the line that holds `from` ends, or `limit` if that comes first. */
static uint32_t line_end(const Source *source, uint32_t from, uint32_t limit) {
    const char *newline = memchr(source->text + from, '\n', limit - from);
    if (!newline)
        return limit;
    uint32_t end = (uint32_t)(newline - source->text);
    return end > from && newline[-1] == '\r' ? end - 1 : end;
}

Location source_locate(Source *source, Span span) {
    LineMark mark = mark_at(source, span.start);
    uint32_t column = span.start - mark.line_start;
    uint32_t start =
        column > EXCERPT_LENGTH - EXCERPT_BEFORE / 4 ? span.start - EXCERPT_BEFORE : mark.line_start;
    uint32_t limit = source->size - start > EXCERPT_LENGTH ? start + EXCERPT_LENGTH : source->size;
    uint32_t end = line_end(source, span.start, limit);
    return (Location){.file = source->name,
                      .line = mark.line,
                      .column = column + 1,
                      .excerpt = source_text(source, (Span){start, end}),
                      .caret = span.start - start,
                      .width = (span.end < end ? span.end : end) - span.start,
                      .cut_before = start > mark.line_start,
                      .cut_after = end == limit && !strchr("\r\n", source->text[end])};
}

Span source_line(Source *source, uint32_t line) {
    if (!line || mark_at(source, source->size).line < line)
        return (Span){source->size, source->size};
    size_t low = 0;
    for (size_t high = source->marks.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(source->marks.items[middle].line < line ? &low : &high) = middle;
    }
    const char *at = source->text + low * BYTES_PER_MARK;
    for (uint32_t seen = source->marks.items[low].line; seen < line; seen++)
        at = (const char *)rawmemchr(at, '\n') + 1;
    uint32_t start = (uint32_t)(at - source->text);
    return (Span){start, line_end(source, start, source->size)};
}

Text source_line_ending(const Source *source) {
    const char *newline = memchr(source->text, '\n', source->size);
    if (newline)
        return newline > source->text && newline[-1] == '\r' ? TEXT("\r\n") : TEXT("\n");
    return memchr(source->text, '\r', source->size) ? TEXT("\r") : TEXT("\n");
}

Location location_copy(Arena *arena, Location location) {
    if (location.file)
        location.file = arena_string(arena, text_of(location.file));
    if (location.excerpt.data)
        location.excerpt.data = arena_string(arena, location.excerpt);
    return location;
}
