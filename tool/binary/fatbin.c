/* Fatbins, as they lie one after another in a file or a section. */
#include "tool/binary/bytes.h"
#include "tool/binary/entry.h"
#include "tool/binary/formats.h"

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
} FatbinHeader;

enum { FATBIN_VERSION = 1 };

static const char *damaged(Arena *arena, const Container *container, const char *part, Text at,
                           const char *fault) {
    return arena_format(arena, "the %s at byte %zu %s; the file is damaged, so build or fetch it again", part,
                        offset_in(container->bytes, at), fault);
}

static const char *read_entries(Arena *arena, Container *container, Text rest) {
    while (rest.length) {
        Entry entry;
        const char *fault = entry_parse(rest, &entry);
        if (fault)
            return damaged(arena, container, "entry", rest, fault);
        container_add_entry(arena, container, entry);
        if (entry.kind == ENTRY_PTX && bytes_include(entry.recorded, TEXT("--compile-only")))
            VECTOR_LAST(&container->bundles).is_relocatable = true;
        rest = text_after(rest, entry.header.length + entry.payload.length);
    }
    return NULL;
}

static const char *read_fatbin(Arena *arena, Container *container, Text rest, Bundle *bundle) {
    FatbinHeader header;
    Text entries;
    if (!text_starts_with(rest, TEXT(FATBIN_MAGIC)))
        return damaged(arena, container, "data", rest, "is not the start of a fatbin");
    if (!bytes_load(rest, 0, &header, sizeof header))
        return damaged(arena, container, "fatbin", rest, "is cut short in its header");
    if (header.version != FATBIN_VERSION)
        return arena_format(arena,
                            "the fatbin at byte %zu has version %u, and this release knows only version %d; "
                            "get its PTX with 'cuobjdump -xptx all'",
                            offset_in(container->bytes, rest), header.version, FATBIN_VERSION);
    if (header.header_size < sizeof header)
        return damaged(arena, container, "fatbin", rest, "overlaps its own header");
    if (!bytes_part(rest, header.header_size, header.entries_size, &entries))
        return damaged(arena, container, "fatbin", rest, "is cut short");
    bundle->header = (Text){rest.data, header.header_size};
    bundle->bytes = (Text){rest.data, header.header_size + entries.length};
    container_add_bundle(arena, container, *bundle);
    return read_entries(arena, container, entries);
}

const char *fatbins_read(Arena *arena, Container *container, Text bytes, Bundle place) {
    while (bytes.length) {
        if (!bytes.data[0]) { /* a linker's padding */
            bytes = text_after(bytes, 1);
            continue;
        }
        const char *problem = read_fatbin(arena, container, bytes, &place);
        if (problem)
            return problem;
        bytes = text_after(bytes, place.bytes.length);
    }
    return NULL;
}

bool bundles_changed(const Container *container, IndexRange bundles) {
    if (bundles.first == bundles.end)
        return false;
    size_t end = container->bundles.items[bundles.end - 1].entries.end;
    for (size_t i = container->bundles.items[bundles.first].entries.first; i < end; i++)
        if (container->entries.items[i].replacement.data)
            return true;
    return false;
}

static void write_fatbin(Arena *arena, const Container *container, const Bundle *bundle, Buffer *out) {
    size_t start = out->count;
    buffer_append(arena, out, bundle->header);
    for (size_t i = bundle->entries.first; i < bundle->entries.end; i++) {
        const Entry *entry = &container->entries.items[i];
        Text original = {entry->header.data, entry->header.length + entry->payload.length};
        buffer_append(arena, out, entry->replacement.data ? entry->replacement : original);
    }
    uint64_t size = out->count - start - bundle->header.length;
    memcpy(out->items + start + offsetof(FatbinHeader, entries_size), &size, sizeof size);
}

Text fatbins_write(Arena *arena, const Container *container, IndexRange bundles, Text bytes, Moves *moves) {
    Buffer out = {0};
    size_t copied = 0;
    for (size_t i = bundles.first; i < bundles.end; i++) {
        const Bundle *bundle = &container->bundles.items[i];
        Move move = {.old_start = offset_in(bytes, bundle->bytes)};
        buffer_append(arena, &out, (Text){bytes.data + copied, move.old_start - copied});
        move.new_start = out.count;
        write_fatbin(arena, container, bundle, &out);
        move.new_end = out.count;
        copied = move.old_end = move.old_start + bundle->bytes.length;
        VECTOR_PUSH(arena, moves, move);
    }
    buffer_append(arena, &out, text_after(bytes, copied));
    return (Text){out.items, out.count};
}
