#include "base/vector.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 8, USUAL_FORMATTED_LENGTH = 64 };

void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t grown = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    if (grown < needed)
        grown = needed;
    size_t size;
    if (__builtin_mul_overflow(grown, item_size, &size))
        arena_fail(arena);
    items = arena_resize(arena, items, *capacity * item_size, size);
    *capacity = grown;
    return items;
}

bool strings_have(const Strings *strings, const char *wanted) {
    for_each_item (string, strings)
        if (!strcmp(*string, wanted))
            return true;
    return false;
}

void buffer_append(Arena *arena, Buffer *buffer, Text text) {
    if (!text.length)
        return;
    VECTOR_RESERVE(arena, buffer, text.length);
    memcpy(buffer->items + buffer->count, text.data, text.length);
    buffer->count += text.length;
}

void buffer_format(Arena *arena, Buffer *buffer, const char *format, ...) {
    for (size_t room = USUAL_FORMATTED_LENGTH;;) {
        VECTOR_RESERVE(arena, buffer, room);
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            arena_fail(arena);
        if ((size_t)length < room) {
            buffer->count += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

Text buffer_text(Arena *arena, Buffer *buffer) {
    VECTOR_RESERVE(arena, buffer, 1);
    buffer->items[buffer->count] = '\0';
    return (Text){buffer->items, buffer->count};
}
