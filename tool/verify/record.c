/* A packed record is these structs as they lie in memory, each followed by its string. Keys hold the
 * version of ptxrw, so no other build reads one. */
#include "tool/verify/record.h"

#include "tool/binary/bytes.h"

typedef struct {
    uint32_t number, suffix, relocatable, functions, messages;
} PackedHead;

typedef struct {
    uint32_t is_kernel, known, declared_threads, barriers, figures[FIGURE_COUNT];
} PackedFunction;

typedef struct {
    uint32_t anchor, severity, line;
} PackedMessage;

static void put(Arena *arena, Buffer *out, const void *fields, size_t size, const char *string) {
    buffer_append(arena, out, (Text){fields, size});
    buffer_append(arena, out, (Text){string, strlen(string) + 1});
}

Text record_pack(Arena *arena, const Record *record) {
    Buffer out = {0};
    PackedHead head = {record->architecture.number, (uint32_t)record->architecture.suffix,
                       record->relocatable, (uint32_t)record->functions.count,
                       (uint32_t)record->messages.count};
    put(arena, &out, &head, sizeof head, "");
    for_each_item (function, &record->functions) {
        PackedFunction packed = {
            function->is_kernel, function->known, function->declared_threads, function->barriers, {0}};
        memcpy(packed.figures, function->figures, sizeof packed.figures);
        put(arena, &out, &packed, sizeof packed, function->name);
    }
    for_each_item (kept, &record->messages) {
        PackedMessage packed = {kept->anchor, kept->message.severity, kept->message.line};
        put(arena, &out, &packed, sizeof packed, kept->message.text);
    }
    return buffer_text(arena, &out);
}

/* The string, or NULL if the bytes end too soon. */
static const char *take(Text *rest, void *fields, size_t size) {
    Text string = bytes_string(*rest, size);
    if (!bytes_load(*rest, 0, fields, size) || !bytes_hold(*rest, size, string.length + 1))
        return NULL;
    *rest = text_after(*rest, size + string.length + 1);
    return string.data;
}

bool record_unpack(Arena *arena, Text bytes, Record *record) {
    PackedHead head;
    if (!take(&bytes, &head, sizeof head))
        return false;
    *record =
        (Record){.architecture = {(uint16_t)head.number, (char)head.suffix}, .relocatable = head.relocatable};
    const char *string;
    for (PackedFunction packed; record->functions.count < head.functions;) {
        if (!(string = take(&bytes, &packed, sizeof packed)))
            return false;
        FunctionUsage function = {string, packed.is_kernel,        (uint16_t)packed.known,
                                  {0},    packed.declared_threads, packed.barriers};
        memcpy(function.figures, packed.figures, sizeof packed.figures);
        VECTOR_PUSH(arena, &record->functions, function);
    }
    for (PackedMessage packed; record->messages.count < head.messages;) {
        if (!(string = take(&bytes, &packed, sizeof packed)))
            return false;
        VECTOR_PUSH(arena, &record->messages,
                    (AnchoredMessage){packed.anchor, {(Severity)packed.severity, packed.line, string}});
    }
    return true;
}

Record record_of(Arena *arena, const Assembly *assembly) {
    Record record = {assembly->architecture, assembly->relocatable, assembly->transcript.usage, {0}};
    for_each_item (message, &assembly->transcript.messages)
        VECTOR_PUSH(arena, &record.messages, (AnchoredMessage){0, *message});
    return record;
}

static uint32_t anchor_line(const Outline *outline, const Piece *piece, Source *lines, uint32_t anchor) {
    size_t context = outline->context.count;
    uint32_t statement = anchor <= context ? outline->context.items[anchor - 1]
                                           : piece->statements.items[anchor - 1 - context];
    return source_locate(lines, outline->module->top.items[statement].span).line;
}

void record_add_to(Arena *arena, Assembly *assembly, const Record *record, const Outline *outline,
                   const Piece *piece, Source *lines) {
    assembly->architecture = record->architecture;
    assembly->relocatable = record->relocatable;
    for_each_item (function, &record->functions) {
        FunctionUsage copy = *function;
        copy.name = arena_string(arena, text_of(function->name));
        VECTOR_PUSH(arena, &assembly->transcript.usage, copy);
    }
    for_each_item (kept, &record->messages) {
        ToolMessage message = kept->message;
        message.text = arena_string(arena, text_of(message.text));
        message.line += kept->anchor ? anchor_line(outline, piece, lines, kept->anchor) : 0;
        VECTOR_PUSH(arena, &assembly->transcript.messages, message);
    }
}
