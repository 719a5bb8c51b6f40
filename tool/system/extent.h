/* A run of bytes that need not be in memory: part of a file, or a file that is yet to be written.
 *
 * A read that fails gives zeros and is remembered, so a caller asks extent_error once, before it trusts what
 * it made of them. Threads may read at once. */
#ifndef TOOL_SYSTEM_EXTENT_H
#define TOOL_SYSTEM_EXTENT_H

#include "base/vector.h"

#include <stdatomic.h>

/* Where the bytes are. */
typedef struct Store {
    int (*read)(struct Store *self, size_t offset, char *into, size_t length); /* 0, or an errno value */
    atomic_int error;
} Store;

/* With neither memory nor a store, it is all zeros. */
typedef struct {
    const char *memory;
    Store *store;
    size_t offset, length; /* in either of those */
} Extent;

typedef VECTOR(Extent) Extents;

/* Borrows the text. */
static inline Extent extent_of(Text text) {
    return (Extent){.memory = text.data, .length = text.length};
}

static inline Extent extent_of_zeros(size_t length) {
    return (Extent){.length = length};
}

Extent extent_of_copy(Arena *arena, const void *bytes, size_t length);
/* A regular file, which holds no descriptor between reads. They fail with ENODATA once it has changed.
 * Returns 0, or an errno value. */
int extent_of_file(Arena *arena, const char *path, Extent *extent);
/* The pieces end to end. It borrows their list. */
Extent extent_join(Arena *arena, const Extents *pieces);

/* The caller knows that it is within the whole. */
static inline Extent extent_slice(Extent whole, size_t offset, size_t length) {
    return (Extent){whole.memory, whole.store, whole.offset + offset, length};
}

static inline Extent extent_after(Extent whole, size_t skipped) {
    return extent_slice(whole, skipped, whole.length - skipped);
}

/* Both are false, and leave their result alone, if it would pass the end. */
bool extent_part(Extent whole, uint64_t offset, uint64_t length, Extent *part);
bool extent_read(Extent extent, uint64_t offset, void *into, size_t length);

/* All of it, borrowed if it is in memory already. */
Text extent_text(Arena *arena, Extent extent);
bool extents_are_equal(Extent a, Extent b);
bool extent_includes(Extent extent, Text wanted);

/* 0, or why some read of its store failed. */
int extent_error(Extent extent);
/* 0, or an errno value. */
int extent_write(int descriptor, Extent extent);

/* For many small reads that follow each other. Set only `extent`. */
typedef struct {
    Extent extent;
    size_t start, length;
    char bytes[16 << 10];
} Window;

/* The bytes from `offset` on, as far as they are at hand: at least `least`, or else none. */
Text window_from(Window *window, uint64_t offset, size_t least);
bool window_read(Window *window, uint64_t offset, void *record, size_t size);

#endif
