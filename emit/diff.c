#include "emit/diff.h"

enum { CONTEXT_LINES = 3 };

static Text first_line(Text text) {
    const char *newline = text.length ? memchr(text.data, '\n', text.length) : NULL;
    return (Text){text.data, newline ? (size_t)(newline + 1 - text.data) : text.length};
}

static uint32_t line_start(const Source *source, uint32_t offset) {
    const char *newline = memrchr(source->text, '\n', offset);
    return newline ? (uint32_t)(newline + 1 - source->text) : 0;
}

static uint32_t next_line(const Source *source, uint32_t offset) {
    return offset + (uint32_t)first_line(source_text(source, (Span){offset, source->size})).length;
}

static size_t count_lines(Text text) {
    size_t count = 0;
    for (; text.length; text = text_after(text, first_line(text).length))
        count++;
    return count;
}

/* Takes the edits on the same lines as *edit, as one edit of whole lines. */
static TextEdit widen(Arena *arena, const Source *source, const TextEdit **edit, const TextEdit *last) {
    Buffer text = {0};
    uint32_t start = line_start(source, (*edit)->replaced.start), at = start, end = start;
    do {
        buffer_append(arena, &text, source_text(source, (Span){at, (*edit)->replaced.start}));
        buffer_append(arena, &text, (*edit)->text);
        at = (*edit)->replaced.end;
        bool both_end_lines =
            (!at || source->text[at - 1] == '\n') && (!text.count || VECTOR_LAST(&text) == '\n');
        if (at >= end)
            end = both_end_lines ? at : next_line(source, at);
    } while (++*edit <= last && (*edit)->replaced.start <= end);
    buffer_append(arena, &text, source_text(source, (Span){at, end}));
    return (TextEdit){{start, end}, buffer_text(arena, &text)};
}

static void append_lines(Arena *arena, Buffer *out, char sign, Text text) {
    while (text.length) {
        Text line = first_line(text);
        buffer_append(arena, out, (Text){&sign, 1});
        buffer_append(arena, out, line);
        if (!text_ends_with(line, TEXT("\n")))
            buffer_append(arena, out, TEXT("\n\\ No newline at end of file\n"));
        text = text_after(text, line.length);
    }
}

static Span with_context(const Source *source, Span lines) {
    for (int i = 0; i < CONTEXT_LINES; i++)
        lines = (Span){lines.start ? line_start(source, lines.start - 1) : 0, next_line(source, lines.end)};
    return lines;
}

static void append_hunk(Arena *arena, Buffer *out, Source *source, TextEdits changes,
                        ptrdiff_t *lines_added) {
    Span span =
        with_context(source, (Span){changes.items[0].replaced.start, VECTOR_LAST(&changes).replaced.end});
    ptrdiff_t line = source_locate(source, span).line,
              count = (ptrdiff_t)count_lines(source_text(source, span)), added = 0;
    for_each_item (change, &changes)
        added += (ptrdiff_t)(count_lines(change->text) - count_lines(source_text(source, change->replaced)));
    buffer_format(arena, out, "@@ -%td,%td +%td,%td @@\n", line, count, line + *lines_added, count + added);
    *lines_added += added;
    /* Of changes that touch, all the old lines come first. */
    const TextEdit *unprinted = changes.items;
    for_each_item (change, &changes) {
        append_lines(arena, out, ' ', source_text(source, (Span){span.start, change->replaced.start}));
        append_lines(arena, out, '-', source_text(source, change->replaced));
        span.start = change->replaced.end;
        if (change == &VECTOR_LAST(&changes) || change[1].replaced.start != span.start)
            for (; unprinted <= change; unprinted++)
                append_lines(arena, out, '+', unprinted->text);
    }
    append_lines(arena, out, ' ', source_text(source, span));
}

Text emit_diff(Arena *arena, Source *source, const TextEdits *edits) {
    Buffer out = {0};
    TextEdits changes = {0};
    for (const TextEdit *edit = edits->items; edit && edit <= &VECTOR_LAST(edits);) {
        TextEdit change = widen(arena, source, &edit, &VECTOR_LAST(edits));
        if (!text_equals(change.text, source_text(source, change.replaced)))
            VECTOR_PUSH(arena, &changes, change);
    }
    /* patch takes a name up to a tab, or else up to the first space. */
    const char *name_end = strchr(source->name, ' ') ? "\t" : "";
    if (changes.count)
        buffer_format(arena, &out, "--- %s%s\n+++ %s%s\n", source->name, name_end, source->name, name_end);
    ptrdiff_t lines_added = 0;
    for (size_t first = 0, next = 1; first < changes.count; next++) {
        if (next < changes.count && with_context(source, changes.items[next].replaced).start <=
                                        with_context(source, changes.items[next - 1].replaced).end)
            continue;
        append_hunk(arena, &out, source, (TextEdits){changes.items + first, next - first, 0}, &lines_added);
        first = next;
    }
    return buffer_text(arena, &out);
}

/* One side of a comparison. `weight` counts the bytes so far that a change of layout keeps. */
typedef struct {
    Text rest;
    size_t weight;
} Side;

static Side past_line(Side side) {
    Text line = first_line(side.rest);
    for (size_t i = 0; i < line.length; i++)
        side.weight += (unsigned char)line.data[i] > ' ' && line.data[i] != ';';
    side.rest = text_after(side.rest, line.length);
    return side;
}

static bool in_step(Side old, Side new) {
    return old.weight == new.weight &&text_equals(first_line(old.rest), first_line(new.rest));
}

/* Moves whichever side lags until both stand at equal lines, or at their ends. */
static void pass_difference(Side *old, Side *new) {
    while (!in_step(*old, *new) && (old->rest.length || new->rest.length)) {
        bool old_lags = old->weight < new->weight;
        if (old->weight == new->weight)
            old_lags = past_line(*old).weight <= past_line(*new).weight;
        Side *side = !new->rest.length || (old->rest.length && old_lags) ? old : new;
        *side = past_line(*side);
    }
}

TextEdits emit_edits_between(Arena *arena, const Source *source, Text changed) {
    TextEdits edits = {0};
    Side old = {{source->text, source->size}, 0}, new = {changed, 0};
    while (old.rest.length || new.rest.length) {
        if (in_step(old, new)) {
            old = past_line(old);
            new = past_line(new);
            continue;
        }
        Text old_rest = old.rest, new_rest = new.rest;
        pass_difference(&old, &new);
        Span replaced = {source->size - (uint32_t)old_rest.length, source->size - (uint32_t)old.rest.length};
        VECTOR_PUSH(arena, &edits, (TextEdit){replaced, {new_rest.data, new_rest.length - new.rest.length}});
    }
    return edits;
}
