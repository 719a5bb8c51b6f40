#include "tool/binary/compression.h"

#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

bool decompress(Arena *arena, const Entry *entry, char *out) {
    const char *stored =
        extent_text(arena, extent_slice(entry->bytes, entry->header.length, entry->stored_size)).data;
    if (entry->compression == COMPRESSION_LZ4)
        return entry->stored_size <= LZ4_MAX_INPUT_SIZE &&
               LZ4_decompress_safe(stored, out, (int)entry->stored_size, (int)entry->size) ==
                   (int)entry->size;
    size_t size = ZSTD_decompress(out, entry->size, stored, entry->stored_size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
        arena_fail(arena);
    return size == entry->size;
}

/* The level is not recorded. A file that was built to be small should not grow by half for a small change. */
static Text compress_with_zstd(Arena *arena, Text contents, const Entry *model) {
    enum { THOROUGH_LEVEL = 9 };
    size_t room = ZSTD_compressBound(contents.length);
    char *out = arena_alloc(arena, room);
    size_t size = ZSTD_compress(out, room, contents.data, contents.length, ZSTD_CLEVEL_DEFAULT);
    if (!ZSTD_isError(size) &&
        (double)size * (double)model->size > 1.1 * (double)model->stored_size * (double)contents.length)
        size = ZSTD_compress(out, room, contents.data, contents.length, THOROUGH_LEVEL);
    if (ZSTD_isError(size))
        arena_fail(arena); /* with room for the bound, nothing else can go wrong */
    return (Text){out, size};
}

Text compress_like(Arena *arena, const Entry *model, Text contents) {
    if (contents.length > LZ4_MAX_INPUT_SIZE)
        return TEXT("");
    if (model->compression == COMPRESSION_ZSTD)
        return compress_with_zstd(arena, contents, model);
    int room = LZ4_compressBound((int)contents.length);
    char *out = arena_alloc(arena, (size_t)room);
    return (Text){out, (size_t)LZ4_compress_default(contents.data, out, (int)contents.length, room)};
}
