#include "tool/system/extent.h"

#include "tool/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { CHUNK = 128 << 10 };

static size_t chunk_at(Extent extent, size_t offset) {
    return extent.length - offset < CHUNK ? extent.length - offset : CHUNK;
}

Extent extent_of_copy(Arena *arena, const void *bytes, size_t length) {
    return extent_of((Text){arena_copy(arena, bytes, length), length});
}

typedef struct {
    Store store;
    const char *path;
    FileStamp stamp;
} FileStore;

static int read_file(Store *self, size_t offset, char *into, size_t length) {
    const FileStore *file = (FileStore *)self;
    int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = file_read_at(descriptor, offset, into, length);
    struct stat status;
    if (!error && (fstat(descriptor, &status) != 0 || !file_stamp_fits(file->stamp, &status)))
        error = ENODATA;
    close(descriptor);
    return error;
}

int extent_of_file(Arena *arena, const char *path, Extent *extent) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    FileStore *file = ARENA_NEW(arena, FileStore);
    *file = (FileStore){{.read = read_file}, path, file_stamp(&status)};
    *extent = (Extent){.store = &file->store, .length = (size_t)status.st_size};
    return 0;
}

typedef struct {
    Store store;
    Extents pieces;
    size_t *ends;
} JoinedStore;

static size_t piece_at(const JoinedStore *joined, size_t offset) {
    size_t low = 0, high = joined->pieces.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (joined->ends[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int read_joined(Store *self, size_t offset, char *into, size_t length) {
    const JoinedStore *joined = (JoinedStore *)self;
    for (size_t i = piece_at(joined, offset); length; i++) {
        Extent piece = joined->pieces.items[i];
        size_t left = joined->ends[i] - offset, taken = left < length ? left : length;
        extent_read(piece, piece.length - left, into, taken);
        if (extent_error(piece))
            return extent_error(piece);
        offset += taken, into += taken, length -= taken;
    }
    return 0;
}

Extent extent_join(Arena *arena, const Extents *pieces) {
    JoinedStore *joined = ARENA_NEW(arena, JoinedStore);
    *joined = (JoinedStore){{.read = read_joined}, *pieces, ARENA_ARRAY(arena, size_t, pieces->count)};
    size_t length = 0;
    for (size_t i = 0; i < pieces->count; i++)
        joined->ends[i] = length += pieces->items[i].length;
    return (Extent){.store = &joined->store, .length = length};
}

bool extent_part(Extent whole, uint64_t offset, uint64_t length, Extent *part) {
    if (offset > whole.length || length > whole.length - offset)
        return false;
    *part = extent_slice(whole, offset, length);
    return true;
}

bool extent_read(Extent extent, uint64_t offset, void *into, size_t length) {
    if (!extent_part(extent, offset, length, &extent))
        return false;
    if (!length)
        return true;
    int error = extent.store ? extent.store->read(extent.store, extent.offset, into, length) : 0;
    if (error)
        extent.store->error = error;
    if (extent.memory)
        memcpy(into, extent.memory + extent.offset, length);
    else if (error || !extent.store)
        memset(into, 0, length);
    return true;
}

Text extent_text(Arena *arena, Extent extent) {
    if (extent.memory)
        return (Text){extent.memory + extent.offset, extent.length};
    char *bytes = arena_alloc(arena, extent.length);
    extent_read(extent, 0, bytes, extent.length);
    return (Text){bytes, extent.length};
}

bool extents_are_equal(Extent a, Extent b) {
    char first[CHUNK], second[CHUNK];
    for (size_t at = 0; a.length == b.length && at < a.length; at += CHUNK) {
        size_t length = chunk_at(a, at);
        if (!extent_read(a, at, first, length) || !extent_read(b, at, second, length) ||
            memcmp(first, second, length) != 0)
            return false;
    }
    return a.length == b.length;
}

bool extent_includes(Extent extent, Text wanted) {
    Window window = {.extent = extent};
    Text bytes;
    for (size_t at = 0; (bytes = window_from(&window, at, wanted.length)).length;
         at += bytes.length - wanted.length + 1)
        if (memmem(bytes.data, bytes.length, wanted.data, wanted.length))
            return true;
    return false;
}

int extent_error(Extent extent) {
    return extent.store ? extent.store->error : 0;
}

int extent_write(int descriptor, Extent extent) {
    char bytes[CHUNK];
    int error = 0;
    for (size_t at = 0; !error && at < extent.length; at += CHUNK) {
        Text chunk = {bytes, chunk_at(extent, at)};
        extent_read(extent, at, bytes, chunk.length);
        error = extent_error(extent) ? extent_error(extent) : file_write_pieces(descriptor, &chunk, 1);
    }
    return error;
}

Text window_from(Window *window, uint64_t offset, size_t least) {
    if (offset > window->extent.length || least > window->extent.length - offset)
        return TEXT("");
    if (offset < window->start || offset + least > window->start + window->length) {
        size_t left = window->extent.length - offset;
        window->start = offset;
        window->length = left < sizeof window->bytes ? left : sizeof window->bytes;
        extent_read(window->extent, offset, window->bytes, window->length);
    }
    return text_after((Text){window->bytes, window->length}, offset - window->start);
}

bool window_read(Window *window, uint64_t offset, void *record, size_t size) {
    Text bytes = window_from(window, offset, size);
    if (bytes.length)
        memcpy(record, bytes.data, size);
    return bytes.length;
}
