/* Archives in the GNU form. Their indexes and tables of names count as members. */
#include "tool/binary/bytes.h"
#include "tool/binary/elf_file.h"
#include "tool/binary/formats.h"

#include <ar.h>
#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADER_SIZE = sizeof(struct ar_hdr), SIZE_DIGITS = sizeof((struct ar_hdr){0}.ar_size) };

static Text header_of(const Member *member) {
    return (Text){member->bytes.data - HEADER_SIZE, HEADER_SIZE};
}

/* libelf cuts a size that passes the end of the file down to what is there. */
static size_t stated_size(Text archive, size_t header_at) {
    char digits[SIZE_DIGITS + 1] = "";
    bytes_load(archive, header_at + offsetof(struct ar_hdr, ar_size), digits, SIZE_DIGITS);
    return strtoull(digits, NULL, 10);
}

/* Returns the offset of the first byte that it could not take. */
static size_t read_members(Arena *arena, Container *container, Elf *archive) {
    size_t next = SARMAG;
    Elf *element;
    for (Elf_Cmd command = ELF_C_READ_MMAP; (element = elf_begin(-1, command, archive));) {
        const Elf_Arhdr *header = elf_getarhdr(element);
        Member member = {0};
        if (!header || !header->ar_name || elf_getbase(element) != (int64_t)(next + HEADER_SIZE) ||
            !bytes_part(container->bytes, next + HEADER_SIZE, stated_size(container->bytes, next),
                        &member.bytes)) {
            elf_end(element);
            break;
        }
        member.name = arena_string(arena, text_of(header->ar_name));
        member.kind = text_is(text_of(member.name), "/") ? FILE_OTHER : file_kind(member.bytes);
        VECTOR_PUSH(arena, &container->members, member);
        next += HEADER_SIZE + round_up(member.bytes.length, 2);
        command = elf_next(element);
        elf_end(element);
    }
    return next;
}

const char *archive_read(Arena *arena, Container *container) {
    Elf *archive = elf_open_bytes(container->bytes);
    size_t end = archive ? read_members(arena, container, archive) : 0;
    elf_end(archive);
    for_each_item (member, &container->members)
        if (text_starts_with(header_of(member), TEXT("#1/")))
            return "this archive is in the BSD form; pack its members with GNU ar";
    if (end < container->bytes.length)
        return arena_format(arena,
                            "the member at byte %zu of this archive is cut short or damaged; build or "
                            "fetch it again",
                            end);
    return NULL;
}

static uint64_t load_big_endian(const char *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

static void store_big_endian(char *bytes, size_t width, uint64_t value) {
    for (size_t i = width; i--; value >>= 8)
        bytes[i] = (char)value;
}

static int compare_with_start(const void *key, const void *item) {
    uint64_t offset = *(const uint64_t *)key;
    const Move *move = item;
    return (offset > move->old_start) - (offset < move->old_start);
}

/* An index is a count, and for each symbol the offset of its member, in words of `width` bytes. */
static const char *update_index(char *index, size_t size, size_t width, const Moves *moves) {
    static const char damaged[] = "the symbol index of this archive is damaged; run ranlib on it";
    if (size < width || load_big_endian(index, width) >= size / width)
        return damaged;
    for (uint64_t i = load_big_endian(index, width); i; i--) {
        uint64_t offset = load_big_endian(index + i * width, width);
        const Move *move = bsearch(&offset, moves->items, moves->count, sizeof *move, compare_with_start);
        if (!move)
            return damaged;
        if (width < sizeof offset && move->new_start > UINT32_MAX)
            return "this archive would outgrow the 4 GiB that its index can address; split it";
        store_big_endian(index + i * width, width, move->new_start);
    }
    return NULL;
}

static bool append_member(Arena *arena, Buffer *out, const Member *member, Text contents) {
    buffer_append(arena, out, header_of(member));
    char digits[SIZE_DIGITS + 1];
    if (snprintf(digits, sizeof digits, "%-*zu", SIZE_DIGITS, contents.length) != SIZE_DIGITS)
        return false;
    if (contents.length != member->bytes.length)
        memcpy(out->items + out->count - HEADER_SIZE + offsetof(struct ar_hdr, ar_size), digits, SIZE_DIGITS);
    buffer_append(arena, out, contents);
    if (contents.length % 2)
        buffer_append(arena, out, TEXT("\n"));
    return true;
}

const char *archive_write(Arena *arena, const Container *container, const Text *contents, Text *bytes) {
    Buffer out = {0};
    Moves moves = {0};
    buffer_append(arena, &out, TEXT(ARMAG));
    for (size_t i = 0; i < container->members.count; i++) {
        const Member *member = &container->members.items[i];
        VECTOR_PUSH(
            arena, &moves,
            (Move){.old_start = offset_in(container->bytes, header_of(member)), .new_start = out.count});
        if (!append_member(arena, &out, member, contents[i]))
            return "a member would outgrow what an archive can hold; split its source";
    }
    for (size_t i = 0; i < moves.count; i++) {
        const char *name = container->members.items[i].name;
        bool is_wide = !strcmp(name, "/SYM64/");
        if (!is_wide && strcmp(name, "/"))
            continue;
        const char *problem = update_index(out.items + moves.items[i].new_start + HEADER_SIZE,
                                           contents[i].length, is_wide ? 8 : 4, &moves);
        if (problem)
            return problem;
    }
    *bytes = (Text){out.items, out.count};
    return NULL;
}
