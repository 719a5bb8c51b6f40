#include "tool/binary/archive.h"

#include "tool/binary/bytes.h"

#include <ar.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADER_SIZE = sizeof(struct ar_hdr), SIZE_DIGITS = sizeof((struct ar_hdr){0}.ar_size) };

/* Where a member's header was, and is now. */
typedef struct {
    size_t old_start, new_start;
} Shift;
typedef VECTOR(Shift) Shifts;

static size_t start_of(const Container *container, const Member *member) {
    return member->bytes.offset - container->bytes.offset - HEADER_SIZE;
}

static bool parse_number(Text field, uint64_t *number) {
    field = text_trimmed(field);
    *number = 0;
    for (size_t i = 0; i < field.length; i++) {
        if (!isdigit((unsigned char)field.data[i]))
            return false;
        *number = *number * 10 + (uint64_t)(field.data[i] - '0');
    }
    return field.length;
}

/* "k.o/" is k.o, and "/120" the line at that offset of the member "//". Empty if there is no such line. */
static Text name_in(const struct ar_hdr *header, Text long_names) {
    Text name = text_trimmed((Text){header->ar_name, sizeof header->ar_name});
    uint64_t offset;
    if (text_starts_with(name, TEXT("/"))) {
        if (!parse_number(text_after(name, 1), &offset))
            return name;
        if (offset >= long_names.length)
            return TEXT("");
        name = (Text){long_names.data + offset, 0};
        while (offset + name.length < long_names.length && name.length < PATH_MAX &&
               name.data[name.length] != '\n')
            name.length++;
    }
    name.length -= text_ends_with(name, TEXT("/"));
    return name;
}

static bool is_index(const Member *member) {
    return !strcmp(member->name, "/") || !strcmp(member->name, "/SYM64/");
}

static bool read_member(Arena *arena, Extent rest, Text long_names, Member *member) {
    struct ar_hdr header;
    uint64_t size;
    if (!extent_read(rest, 0, &header, sizeof header) ||
        memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0 ||
        !parse_number((Text){header.ar_size, SIZE_DIGITS}, &size) ||
        !extent_part(rest, HEADER_SIZE, size, &member->bytes))
        return false;
    member->name = arena_string(arena, name_in(&header, long_names));
    member->kind = is_index(member) || !strcmp(member->name, "//") ? FILE_OTHER : file_kind(member->bytes);
    return *member->name;
}

const char *archive_read(Arena *arena, Container *container) {
    Text long_names = TEXT("");
    for (size_t at = SARMAG; at < container->bytes.length;) {
        Member member = {0};
        if (!read_member(arena, extent_after(container->bytes, at), long_names, &member))
            return arena_format(arena,
                                "the member at byte %zu of this archive is cut short or damaged; build or "
                                "fetch it again",
                                at);
        if (after_prefix(member.name, "#1/"))
            return "this archive is in the BSD form; pack its members with GNU ar";
        if (!strcmp(member.name, "//"))
            long_names = extent_text(arena, member.bytes);
        VECTOR_PUSH(arena, &container->members, member);
        at += HEADER_SIZE + round_up(member.bytes.length, 2);
    }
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
    const Shift *shift = item;
    return (offset > shift->old_start) - (offset < shift->old_start);
}

/* An index is a count, and for each symbol the offset of its member, in words of `width` bytes. */
static const char *update_index(char *index, size_t size, size_t width, const Shifts *shifts) {
    static const char damaged[] = "the symbol index of this archive is damaged; run ranlib on it";
    if (size < width || load_big_endian(index, width) >= size / width)
        return damaged;
    for (uint64_t i = load_big_endian(index, width); i; i--) {
        uint64_t offset = load_big_endian(index + i * width, width);
        const Shift *shift =
            bsearch(&offset, shifts->items, shifts->count, sizeof *shift, compare_with_start);
        if (!shift)
            return damaged;
        if (width < sizeof offset && shift->new_start > UINT32_MAX)
            return "this archive would outgrow the 4 GiB that its index can address; split it";
        store_big_endian(index + i * width, width, shift->new_start);
    }
    return NULL;
}

static const char *append_member(Arena *arena, Extents *out, Extent old_header, Extent contents) {
    struct ar_hdr header;
    char digits[SIZE_DIGITS + 1];
    extent_read(old_header, 0, &header, sizeof header);
    if (snprintf(digits, sizeof digits, "%-*zu", SIZE_DIGITS, contents.length) != SIZE_DIGITS)
        return "a member would outgrow what an archive can hold; split its source";
    memcpy(header.ar_size, digits, SIZE_DIGITS);
    VECTOR_PUSH(arena, out, extent_of_copy(arena, &header, sizeof header));
    VECTOR_PUSH(arena, out, contents);
    VECTOR_PUSH(arena, out, extent_of((Text){"\n", contents.length % 2}));
    return NULL;
}

static const char *follow_members(Arena *arena, const Member *member, const Shifts *shifts,
                                  Extent *contents) {
    char *index = arena_alloc(arena, contents->length);
    extent_read(*contents, 0, index, contents->length);
    *contents = extent_of((Text){index, contents->length});
    return update_index(index, contents->length, strcmp(member->name, "/") ? 8 : 4, shifts);
}

const char *archive_write(Arena *arena, const Container *container, const Extent *contents, Extent *bytes) {
    Shifts shifts = {0};
    for (size_t i = 0, at = SARMAG; i < container->members.count; i++) {
        VECTOR_PUSH(arena, &shifts, (Shift){start_of(container, &container->members.items[i]), at});
        at += HEADER_SIZE + round_up(contents[i].length, 2);
    }
    Extents out = {0};
    VECTOR_PUSH(arena, &out, extent_of(TEXT(ARMAG)));
    for (size_t i = 0; i < shifts.count; i++) {
        const Member *member = &container->members.items[i];
        Extent written = contents[i];
        const char *problem = is_index(member) ? follow_members(arena, member, &shifts, &written) : NULL;
        if (!problem)
            problem = append_member(arena, &out, extent_after(container->bytes, shifts.items[i].old_start),
                                    written);
        if (problem)
            return problem;
    }
    *bytes = extent_join(arena, &out);
    return NULL;
}
