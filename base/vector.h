/* Growable arrays in an arena. All zeros is empty. Growing moves the items. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/arena.h"

#define VECTOR(Type)                                                                                         \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size);

/* These evaluate `vector`, a pointer, more than once. */
#define VECTOR_RESERVE(arena, vector, extra)                                                                 \
    ((vector)->count + (extra) <= (vector)->capacity                                                         \
         ? (void)0                                                                                           \
         : (void)((vector)->items =                                                                          \
                      vector_grow(arena, (vector)->items, &(vector)->capacity, (vector)->count + (extra),    \
                                  sizeof(__typeof__(*(vector)->items)))))

#define VECTOR_PUSH(arena, vector, ...)                                                                      \
    (VECTOR_RESERVE(arena, vector, 1), (vector)->items[(vector)->count] = (__VA_ARGS__),                     \
     (void)(vector)->count++)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

/* `item` points at each item of anything that has `items` and `count`. */
#define for_each_item(item, vector)                                                                          \
    for (__typeof__(*(vector)->items) *item = (vector)->items;                                               \
         item && item < (vector)->items + (vector)->count; item++)

typedef VECTOR(const char *) Strings;

bool strings_have(const Strings *strings, const char *wanted);

/* Text under construction. */
typedef VECTOR(char) Buffer;

void buffer_append(Arena *arena, Buffer *buffer, Text text);
void buffer_format(Arena *arena, Buffer *buffer, const char *format, ...) PRINTF_LIKE(3, 4);
/* The contents so far, followed by a NUL that is not counted. */
Text buffer_text(Arena *arena, Buffer *buffer);

#endif
