#include "tool/binary/entry.h"

#include "tool/binary/bytes.h"

#include <elf.h>
#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

/* NVIDIA does not document this. It was read off what CUDA 12.4 to 13.2 write. */
typedef struct {
    uint16_t kind, unknown_2;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size;
    uint32_t recorded_at; /* offset of a Field, or 0 */
    uint16_t minor, major;
    uint32_t architecture;
    uint32_t identifier_offset, identifier_length;
    uint64_t flags, unknown_48, uncompressed_size;
} EntryHeader;

typedef struct {
    uint32_t offset, length;
} Field;

enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_TARGET_A = 0x100000, FLAG_TARGET_F = 0x200000 };
enum { ENTRY_ALIGNMENT = 8 };

/* The most that one stored byte can stand for. A size beyond it is refused before memory is spent. */
static const size_t highest_ratio[] = {[COMPRESSION_LZ4] = 256, [COMPRESSION_ZSTD] = 32768};

static Compression compression_of(const EntryHeader *header) {
    switch (header->flags & (FLAG_LZ4 | FLAG_ZSTD)) {
    case FLAG_LZ4:
        return COMPRESSION_LZ4;
    case FLAG_ZSTD:
        return COMPRESSION_ZSTD;
    case 0:
        return header->compressed_size ? COMPRESSION_UNKNOWN : COMPRESSION_NONE;
    default:
        return COMPRESSION_UNKNOWN;
    }
}

static Target target_of(const EntryHeader *header) {
    Target target = {.number = (uint16_t)header->architecture};
    if (header->flags & (FLAG_TARGET_A | FLAG_TARGET_F))
        target.suffix = header->flags & FLAG_TARGET_A ? 'a' : 'f';
    return target;
}

static bool read_recorded(const EntryHeader *header, Entry *entry) {
    Field field;
    return !header->recorded_at || (header->recorded_at >= sizeof *header &&
                                    bytes_load(entry->header, header->recorded_at, &field, sizeof field) &&
                                    bytes_part(entry->header, field.offset, field.length, &entry->recorded));
}

const char *entry_parse(Text bytes, Entry *entry) {
    EntryHeader header;
    if (!bytes_load(bytes, 0, &header, sizeof header))
        return "is cut short in its header";
    if (header.header_size < sizeof header)
        return "overlaps its own header";
    *entry =
        (Entry){.kind = header.kind, .target = target_of(&header), .compression = compression_of(&header)};
    if (!bytes_part(bytes, 0, header.header_size, &entry->header) ||
        !bytes_part(bytes, header.header_size, header.payload_size, &entry->payload))
        return "runs past the end of its fatbin";
    bool is_plain = entry->compression == COMPRESSION_NONE;
    entry->stored_size = is_plain ? header.payload_size : header.compressed_size;
    entry->size = is_plain ? header.payload_size : header.uncompressed_size;
    if (entry->kind != ENTRY_PTX && entry->kind != ENTRY_CUBIN)
        return NULL;
    if (!read_recorded(&header, entry) && entry->kind == ENTRY_PTX)
        return "has options that lie outside its header";
    if (entry->stored_size > entry->payload.length)
        return "has a compressed size that overlaps the next entry";
    return NULL;
}

static bool decompress(Arena *arena, const Entry *entry, char *out) {
    const char *stored = entry->payload.data;
    if (entry->compression == COMPRESSION_LZ4)
        return entry->stored_size <= LZ4_MAX_INPUT_SIZE &&
               LZ4_decompress_safe(stored, out, (int)entry->stored_size, (int)entry->size) ==
                   (int)entry->size;
    size_t size = ZSTD_decompress(out, entry->size, stored, entry->stored_size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
        arena_fail(arena);
    return size == entry->size;
}

const char *entry_contents(Arena *arena, const Entry *entry, Text *contents) {
    static const char damaged[] =
        "this entry does not decompress to its stated size; the file is damaged, so "
        "build or fetch it again";
    if (entry->compression == COMPRESSION_UNKNOWN)
        return "this entry is compressed with neither zstd nor LZ4; build it with nvcc --no-compress";
    if (entry->size > MAX_ENTRY_SIZE)
        return arena_format(arena,
                            "this entry claims %zu bytes, past the limit of %d MiB; it is damaged, or "
                            "its source must be split",
                            entry->size, MAX_ENTRY_SIZE >> 20);
    *contents = entry->payload;
    if (entry->compression == COMPRESSION_NONE) {
        contents->data = arena_string(arena, entry->payload);
    } else {
        if (entry->size / highest_ratio[entry->compression] > entry->stored_size)
            return damaged;
        char *out = arena_alloc(arena, entry->size + 1);
        if (!decompress(arena, entry, out))
            return damaged;
        out[entry->size] = '\0';
        *contents = (Text){out, entry->size};
    }
    while (entry->kind == ENTRY_PTX && contents->length && !contents->data[contents->length - 1])
        contents->length--;
    return NULL;
}

static void append_padded(Arena *arena, Buffer *out, Text bytes) {
    static const char zeros[ENTRY_ALIGNMENT];
    buffer_append(arena, out, bytes);
    buffer_append(arena, out, (Text){zeros, round_up(bytes.length, ENTRY_ALIGNMENT) - bytes.length});
}

/* Empty if the contents are more than the method takes. */
static Text compress(Arena *arena, Compression compression, Text contents) {
    if (contents.length > LZ4_MAX_INPUT_SIZE)
        return TEXT("");
    if (compression == COMPRESSION_LZ4) {
        int room = LZ4_compressBound((int)contents.length);
        char *out = arena_alloc(arena, (size_t)room);
        return (Text){out, (size_t)LZ4_compress_default(contents.data, out, (int)contents.length, room)};
    }
    size_t room = ZSTD_compressBound(contents.length);
    char *out = arena_alloc(arena, room);
    size_t size = ZSTD_compress(out, room, contents.data, contents.length, ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size))
        arena_fail(arena); /* with room for the bound, nothing else can go wrong */
    return (Text){out, size};
}

/* `out` holds the whole header so far, and `header` what is to replace its start. */
static Text finish_entry(Arena *arena, const Entry *entry, EntryHeader header, Buffer *out, Text contents) {
    Text stored = TEXT("");
    if (entry->compression != COMPRESSION_NONE) {
        stored = compress(arena, entry->compression, contents);
        header.compressed_size = (uint32_t)stored.length;
        header.uncompressed_size = stored.length ? contents.length : 0;
    }
    if (!stored.length) {
        header.flags &= ~(uint64_t)(FLAG_LZ4 | FLAG_ZSTD);
        stored = contents;
    }
    header.header_size = (uint32_t)out->count;
    header.payload_size = round_up(stored.length, ENTRY_ALIGNMENT);
    append_padded(arena, out, stored);
    memcpy(out->items, &header, sizeof header);
    return (Text){out->items, out->count};
}

static EntryHeader start_entry(Arena *arena, const Entry *entry, Buffer *out) {
    EntryHeader header;
    memcpy(&header, entry->header.data, sizeof header);
    buffer_append(arena, out, entry->header);
    return header;
}

Text entry_with_ptx(Arena *arena, const Entry *entry, Text ptx, Version version, Target target) {
    Buffer out = {0};
    EntryHeader header = start_entry(arena, entry, &out);
    header.major = (uint16_t)(version / 100);
    header.minor = (uint16_t)(version % 100);
    header.architecture = target.number;
    header.flags &= ~(uint64_t)(FLAG_TARGET_A | FLAG_TARGET_F);
    if (target.suffix)
        header.flags |= target.suffix == 'a' ? FLAG_TARGET_A : FLAG_TARGET_F;
    return finish_entry(arena, entry, header, &out, (Text){arena_string(arena, ptx), ptx.length + 1});
}

Text entry_with_cubin(Arena *arena, const Entry *entry, Text cubin, Text compatibility) {
    Buffer out = {0};
    EntryHeader header = start_entry(arena, entry, &out);
    if (cubin.length > EI_ABIVERSION)
        header.minor = (unsigned char)cubin.data[EI_ABIVERSION];
    if (compatibility.length && entry->recorded.length && !text_equals(compatibility, entry->recorded)) {
        Field field = {(uint32_t)out.count, (uint32_t)compatibility.length};
        append_padded(arena, &out, compatibility);
        memcpy(out.items + header.recorded_at, &field, sizeof field);
    }
    return finish_entry(arena, entry, header, &out, cubin);
}
