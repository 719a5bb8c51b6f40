#include "tool/binary/fatbin.h"

#include "tool/binary/bytes.h"
#include "tool/binary/entry.h"

#include <stdlib.h>

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
} FatbinHeader;

enum { FATBIN_VERSION = 1 };

static const char *damaged(Arena *arena, const char *part, Extent at, const char *fault) {
    return arena_format(arena, "the %s at byte %zu %s; the file is damaged, so build or fetch it again", part,
                        at.offset, fault);
}

static const char *read_entries(Arena *arena, Container *container, Extent rest) {
    while (rest.length) {
        Entry entry;
        const char *fault = entry_parse(arena, rest, &entry);
        if (fault)
            return damaged(arena, "entry", rest, fault);
        container_add_entry(arena, container, entry);
        if (entry.kind == ENTRY_PTX && bytes_include(entry.recorded, TEXT("--compile-only")))
            VECTOR_LAST(&container->bundles).is_relocatable = true;
        rest = extent_after(rest, entry.bytes.length);
    }
    return NULL;
}

static const char *read_fatbin(Arena *arena, Container *container, Extent rest, Bundle *bundle) {
    FatbinHeader header;
    Extent entries;
    if (!extent_read(rest, 0, &header.magic, sizeof header.magic) ||
        memcmp(&header.magic, FATBIN_MAGIC, sizeof header.magic) != 0)
        return damaged(arena, "data", rest, "is not the start of a fatbin");
    if (!extent_read(rest, 0, &header, sizeof header))
        return damaged(arena, "fatbin", rest, "is cut short in its header");
    if (header.version != FATBIN_VERSION)
        return arena_format(arena,
                            "the fatbin at byte %zu has version %u, and this release knows only version %d; "
                            "get its PTX with 'cuobjdump -xptx all'",
                            rest.offset, header.version, FATBIN_VERSION);
    if (header.header_size < sizeof header)
        return damaged(arena, "fatbin", rest, "overlaps its own header");
    if (!extent_part(rest, header.header_size, header.entries_size, &entries))
        return damaged(arena, "fatbin", rest, "is cut short");
    bundle->header_size = header.header_size;
    bundle->bytes = extent_slice(rest, 0, header.header_size + entries.length);
    container_add_bundle(arena, container, *bundle);
    return read_entries(arena, container, entries);
}

const char *fatbins_read(Arena *arena, Container *container, Extent bytes, Bundle place) {
    Window window = {.extent = bytes};
    char first;
    for (size_t at = 0; window_read(&window, at, &first, 1);) {
        const char *problem = first ? read_fatbin(arena, container, extent_after(bytes, at), &place) : NULL;
        if (problem)
            return problem;
        at += first ? place.bytes.length : 1; /* a linker's padding */
    }
    return NULL;
}

/* 0 unless a fatbin with entries starts here. */
static size_t fatbin_length_at(Window *window, size_t at) {
    FatbinHeader header;
    Extent entries;
    bool is_fatbin = window_read(window, at, &header, sizeof header) && header.version == FATBIN_VERSION &&
                     header.header_size == sizeof header && header.entries_size &&
                     extent_part(window->extent, at + sizeof header, header.entries_size, &entries);
    return is_fatbin ? sizeof header + header.entries_size : 0;
}

size_t fatbins_among(Extent bytes) {
    Window window = {.extent = bytes};
    Text magic = TEXT(FATBIN_MAGIC), next;
    size_t total = 0;
    for (size_t at = 0; (next = window_from(&window, at, magic.length)).length;) {
        const char *hit = memmem(next.data, next.length, magic.data, magic.length);
        at += hit ? (size_t)(hit - next.data) : next.length - magic.length;
        size_t length = hit ? fatbin_length_at(&window, at) : 0;
        total += length;
        at += length ? length : 1;
    }
    return total;
}

/* Returns its length. */
static size_t write_fatbin(Arena *arena, const Container *container, const Bundle *bundle, Extents *out) {
    char *header = arena_alloc(arena, bundle->header_size);
    extent_read(bundle->bytes, 0, header, bundle->header_size);
    VECTOR_PUSH(arena, out, extent_of((Text){header, bundle->header_size}));
    size_t first = out->count;
    for_each_entry (entry, container, bundle) {
        for_each_item (addition, &entry->additions)
            VECTOR_PUSH(arena, out, *addition);
        VECTOR_PUSH(arena, out, entry->is_replaced ? entry->replacement : entry->bytes);
    }
    uint64_t size = 0;
    for (size_t i = first; i < out->count; i++)
        size += out->items[i].length;
    memcpy(header + offsetof(FatbinHeader, entries_size), &size, sizeof size);
    return bundle->header_size + size;
}

NewFatbins fatbins_write(Arena *arena, const Container *container, IndexRange bundles, Extent bytes) {
    NewFatbins result = {.old_length = bytes.length};
    Extents out = {0};
    Move last = {0};
    for (size_t i = bundles.first; i < bundles.end; i++) {
        const Bundle *bundle = &container->bundles.items[i];
        size_t start = bundle->bytes.offset - bytes.offset, padding = start - last.old_end;
        VECTOR_PUSH(arena, &out, extent_of_zeros(padding));
        last = (Move){start, start + bundle->bytes.length, last.new_end + padding, 0,
                      bundle_is_empty(arena, container, bundle)};
        last.new_end = last.new_start + write_fatbin(arena, container, bundle, &out);
        VECTOR_PUSH(arena, &result.moves, last);
    }
    VECTOR_PUSH(arena, &out, extent_of_zeros(bytes.length - last.old_end));
    result.bytes = extent_join(arena, &out);
    return result;
}

static int compare_with_move(const void *key, const void *item) {
    uint64_t offset = *(const uint64_t *)key;
    const Move *move = item;
    return (offset >= move->old_end) - (offset < move->old_start);
}

const Move *fatbins_find(const NewFatbins *fatbins, uint64_t offset) {
    return bsearch(&offset, fatbins->moves.items, fatbins->moves.count, sizeof(Move), compare_with_move);
}

bool fatbins_follow(const NewFatbins *fatbins, uint64_t *offset) {
    const Move *here = fatbins_find(fatbins, *offset), *before = fatbins_find(fatbins, *offset - 1);
    if (*offset == fatbins->old_length)
        *offset = fatbins->bytes.length;
    else if (here && *offset == here->old_start)
        *offset = here->new_start;
    else if (before && *offset == before->old_end)
        *offset = before->new_end;
    else
        return *offset == 0;
    return true;
}
