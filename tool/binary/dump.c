#include "tool/binary/dump.h"

#include <ctype.h>

/* Takes the next line off `rest`, and gives it without its ending. */
static Text take_line(Text *rest) {
    const char *end = memchr(rest->data, '\n', rest->length);
    Text line = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    *rest = text_after(*rest, line.length + (end != NULL));
    line.length -= text_ends_with(line, TEXT("\r"));
    return line;
}

static bool is_banner(Text line) {
    return text_starts_with(line, TEXT("Fatbin ")) && text_ends_with(line, TEXT(" code:"));
}

static bool names_member(Text line) {
    return text_starts_with(line, TEXT("member ")) && text_ends_with(line, TEXT(":"));
}

/* From "member /path/libk.a:k.o:". */
static const char *member_in(Arena *arena, Text line) {
    Text name = text_after(line, strlen("member "));
    name.length--;
    const char *colon = memrchr(name.data, ':', name.length);
    return arena_string(arena, colon ? text_after(name, (size_t)(colon - name.data) + 1) : name);
}

/* No module starts with a letter, as these lines do. */
static Target take_attributes(Text *rest) {
    Target target = {0};
    while (rest->length && (rest->data[0] == '=' || isalpha((unsigned char)rest->data[0]))) {
        Text line = take_line(rest);
        if (text_starts_with(line, TEXT("arch = ")))
            target_parse(text_after(line, strlen("arch = ")), &target);
    }
    return target;
}

static Text without_blank_last_line(Text text) {
    if (text_ends_with(text, TEXT("\n\r\n")))
        text.length -= 2;
    else if (text_ends_with(text, TEXT("\n\n")))
        text.length--;
    return text;
}

/* cuobjdump prints a blank line after a module, and another before a banner. */
static Text take_module(Text *rest) {
    Text module = {rest->data, 0};
    for (Text ahead = *rest; ahead.length; *rest = ahead) {
        Text line = take_line(&ahead);
        if (is_banner(line) || names_member(line))
            break;
    }
    module.length = (size_t)(rest->data - module.data);
    return without_blank_last_line(rest->length ? without_blank_last_line(module) : module);
}

const char *dump_read(Arena *arena, Container *container) {
    VECTOR_PUSH(arena, &container->members, (Member){.kind = FILE_DUMP});
    for (Text rest = dump_start(extent_text(arena, container->bytes)); rest.length;) {
        Text line = take_line(&rest);
        if (names_member(line))
            VECTOR_PUSH(arena, &container->members,
                        (Member){.name = member_in(arena, line), .kind = FILE_DUMP});
        if (!text_is(line, "Fatbin ptx code:"))
            continue;
        Entry entry = {.kind = ENTRY_PTX, .target = take_attributes(&rest)};
        if (!entry.target.number)
            return "a module in this dump has no 'arch = sm_NN' line; run 'cuobjdump -ptx' again, or give "
                   "ptxrw the binary itself";
        entry.bytes = extent_of(take_module(&rest));
        entry.size = entry.stored_size = entry.bytes.length;
        container_add_bundle(arena, container, (Bundle){.member = container->members.count - 1});
        container_add_entry(arena, container, entry);
    }
    return NULL;
}
