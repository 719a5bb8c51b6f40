#include "tool/binary/entry.h"

#include "tool/binary/bytes.h"
#include "tool/binary/compression.h"
#include "tool/system/file.h"

/* NVIDIA does not document this. It was read off what CUDA 12.4 to 13.3 write. */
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

enum {
    FLAG_DEBUG = 0x2,
    FLAGS_OF_HOST = 0xFF, /* its width and its system, and FLAG_DEBUG */
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_TARGET_A = 0x100000,
    FLAG_TARGET_F = 0x200000,
    FLAG_COMPATIBILITY = 0x1000000, /* the header holds a copy of the cubin's .nv.compat */
};
enum { ENTRY_ALIGNMENT = 8, FIRST_WITH_COMPATIBILITY = 100 };

static const uint64_t compression_flags[COMPRESSION_UNKNOWN + 1] = {
    [COMPRESSION_LZ4] = FLAG_LZ4, [COMPRESSION_ZSTD] = FLAG_ZSTD};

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

/* A cubin's record starts one byte past the offset that is given for it. */
static bool read_recorded(const EntryHeader *header, Entry *entry) {
    Field field;
    return !header->recorded_at ||
           (header->recorded_at >= sizeof *header &&
            bytes_load(entry->header, header->recorded_at, &field, sizeof field) &&
            bytes_part(entry->header, (uint64_t)field.offset + (entry->kind == ENTRY_CUBIN), field.length,
                       &entry->recorded));
}

const char *entry_parse(Arena *arena, Extent bytes, Entry *entry) {
    EntryHeader header;
    if (!extent_read(bytes, 0, &header, sizeof header))
        return "is cut short in its header";
    if (header.header_size < sizeof header)
        return "overlaps its own header";
    *entry =
        (Entry){.kind = header.kind, .target = target_of(&header), .compression = compression_of(&header)};
    if (header.payload_size > bytes.length ||
        !extent_part(bytes, 0, header.header_size + header.payload_size, &entry->bytes))
        return "runs past the end of its fatbin";
    entry->header = extent_text(arena, extent_slice(bytes, 0, header.header_size));
    bool is_plain = entry->compression == COMPRESSION_NONE;
    entry->stored_size = is_plain ? header.payload_size : header.compressed_size;
    entry->size = is_plain ? header.payload_size : header.uncompressed_size;
    if (entry->kind != ENTRY_PTX && entry->kind != ENTRY_CUBIN)
        return NULL;
    if (!read_recorded(&header, entry) && entry->kind == ENTRY_PTX)
        return "has options that lie outside its header";
    if (entry->stored_size > header.payload_size)
        return "has a compressed size that overlaps the next entry";
    return NULL;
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
    bool is_plain = entry->compression == COMPRESSION_NONE;
    if (!is_plain && entry->size / highest_ratio[entry->compression] > entry->stored_size)
        return damaged;
    char *out = arena_alloc(arena, entry->size + 1);
    bool is_sound = is_plain ? extent_read(entry->bytes, entry->header.length, out, entry->size)
                             : decompress(arena, entry, out);
    if (extent_error(entry->bytes))
        return arena_format(arena, "cannot read: %s", file_error_text(extent_error(entry->bytes)));
    if (!is_sound)
        return damaged;
    out[entry->size] = '\0';
    *contents = (Text){out, entry->size};
    while (entry->kind == ENTRY_PTX && contents->length && !contents->data[contents->length - 1])
        contents->length--;
    return NULL;
}

const char *entry_cubin(Arena *arena, const Entry *entry, Cubin *cubin) {
    Text bytes = TEXT("");
    const char *problem = entry_contents(arena, entry, &bytes);
    return problem ? problem : cubin_inspect(arena, bytes, cubin);
}

bool bundle_is_empty(Arena *arena, const Container *container, const Bundle *bundle) {
    enum { LARGEST_EMPTY_CUBIN = 16 << 10 };
    for_each_entry (entry, container, bundle)
        if (entry->kind != ENTRY_CUBIN || entry->size > LARGEST_EMPTY_CUBIN)
            return false;
    Arena *scratch = arena_child(arena);
    bool is_empty = true;
    Cubin cubin;
    for_each_entry (entry, container, bundle)
        is_empty = is_empty && !entry_cubin(scratch, entry, &cubin) && cubin_is_empty(&cubin);
    arena_release(scratch);
    return is_empty;
}

static void append_padded(Arena *arena, Buffer *out, Text bytes) {
    static const char zeros[ENTRY_ALIGNMENT];
    buffer_append(arena, out, bytes);
    buffer_append(arena, out, (Text){zeros, round_up(bytes.length, ENTRY_ALIGNMENT) - bytes.length});
}

/* `out` holds the whole header so far, and `header` what is to replace its start. */
static Text finish_entry(Arena *arena, const Entry *model, EntryHeader header, Buffer *out, Text contents) {
    Text stored = TEXT("");
    if (model->compression != COMPRESSION_NONE) {
        stored = compress_like(arena, model, contents);
        header.compressed_size = (uint32_t)stored.length;
        header.uncompressed_size = stored.length ? contents.length : 0;
    }
    header.flags &= ~(uint64_t)(FLAG_LZ4 | FLAG_ZSTD);
    if (stored.length)
        header.flags |= compression_flags[model->compression];
    else
        stored = contents;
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

static void set_target(EntryHeader *header, Target target) {
    header->architecture = target.number;
    header->flags &= ~(uint64_t)(FLAG_TARGET_A | FLAG_TARGET_F);
    if (target.suffix)
        header->flags |= target.suffix == 'a' ? FLAG_TARGET_A : FLAG_TARGET_F;
}

Entry entry_without_debugging(Arena *arena, const Entry *entry, Text recorded) {
    Buffer out = {0};
    EntryHeader header = start_entry(arena, entry, &out);
    header.flags &= ~(uint64_t)FLAG_DEBUG;
    memcpy(out.items, &header, sizeof header);
    if (recorded.length)
        memcpy(out.items + offset_in(entry->header, entry->recorded), recorded.data, recorded.length);
    Entry plain = *entry;
    plain.header = (Text){out.items, out.count};
    read_recorded(&header, &plain);
    return plain;
}

Text entry_with_ptx(Arena *arena, const Entry *entry, Text ptx, Version version, Target target) {
    Buffer out = {0};
    EntryHeader header = start_entry(arena, entry, &out);
    header.major = (uint16_t)(version / 100);
    header.minor = (uint16_t)(version % 100);
    set_target(&header, target);
    return finish_entry(arena, entry, header, &out, (Text){arena_string(arena, ptx), ptx.length + 1});
}

/* At the end of the header, where the field at `field_at` is made to find it. */
static void append_compatibility(Arena *arena, Buffer *out, uint32_t field_at, Text compatibility) {
    static const char zeros[ENTRY_ALIGNMENT];
    Field field = {(uint32_t)out->count, (uint32_t)compatibility.length};
    memcpy(out->items + field_at, &field, sizeof field);
    buffer_append(arena, out, (Text){zeros, 1});
    buffer_append(arena, out, compatibility);
    buffer_append(arena, out, (Text){zeros, round_up(out->count, ENTRY_ALIGNMENT) - out->count});
}

Text entry_with_cubin(Arena *arena, const Entry *entry, Text bytes, const Cubin *cubin) {
    Buffer out = {0};
    EntryHeader header = start_entry(arena, entry, &out);
    header.minor = (uint16_t)cubin->abi_version;
    if (entry->recorded.length && !text_equals(cubin->compatibility, entry->recorded)) {
        size_t start = offset_in(entry->header, entry->recorded) - 1;
        bool is_last = start == header.recorded_at + sizeof(Field) &&
                       round_up(start + 1 + entry->recorded.length, ENTRY_ALIGNMENT) == out.count;
        if (is_last)
            out.count = start;
        append_compatibility(arena, &out, header.recorded_at, cubin->compatibility);
    }
    return finish_entry(arena, entry, header, &out, bytes);
}

Text entry_for_new_cubin(Arena *arena, const Entry *source, Target target, Compression compression,
                         Text bytes, const Cubin *cubin) {
    EntryHeader model;
    memcpy(&model, source->header.data, sizeof model);
    EntryHeader header = {.kind = ENTRY_CUBIN,
                          .unknown_2 = model.unknown_2,
                          .major = 1,
                          .minor = (uint16_t)cubin->abi_version,
                          .flags = model.flags & FLAGS_OF_HOST};
    set_target(&header, target);
    Buffer out = {0};
    buffer_append(arena, &out, (Text){(const char *)&header, sizeof header});
    Text identifier = TEXT("");
    if (bytes_part(source->header, model.identifier_offset, model.identifier_length, &identifier) &&
        identifier.length) {
        header.identifier_offset = (uint32_t)out.count;
        header.identifier_length = model.identifier_length;
        append_padded(arena, &out, (Text){arena_string(arena, identifier), identifier.length + 1});
    }
    if (target.number >= FIRST_WITH_COMPATIBILITY && cubin->compatibility.length) {
        header.flags |= FLAG_COMPATIBILITY;
        header.recorded_at = (uint32_t)out.count;
        buffer_append(arena, &out, (Text){(const char *)&(Field){0}, sizeof(Field)});
        append_compatibility(arena, &out, header.recorded_at, cubin->compatibility);
    }
    return finish_entry(arena, &(Entry){.compression = compression}, header, &out, bytes);
}
