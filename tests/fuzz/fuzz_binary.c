/* Any bytes as a fatbin, an ELF file, an archive or a dump: read, changed, written and read again. */
#include "tests/fuzz/properties.h"
#include "tool/binary/cubin.h"
#include "tool/binary/entry.h"

/* A small input may rightly claim more than libFuzzer lets a run allocate. */
enum { MAX_UNPACKED = 1 << 24 };

/* No data if it cannot be read. */
static Text contents_of(Arena *arena, const Entry *entry) {
    Text contents;
    bool is_known = entry->kind == ENTRY_PTX || entry->kind == ENTRY_CUBIN;
    bool is_huge = entry->size > MAX_UNPACKED && entry->size <= MAX_ENTRY_SIZE;
    if (!is_known || is_huge || entry_contents(arena, entry, &contents))
        return (Text){0};
    return contents;
}

static Container *read_container(Arena *arena, Text bytes) {
    Diagnostics *diagnostics = every_diagnostic(arena);
    Container *container = container_read(arena, "input", bytes, diagnostics);
    require_explained(container, diagnostics);
    return container;
}

static void inspect(Arena *arena, const Container *container, const Entry *entry, Text contents) {
    require(*entry_name(arena, container, entry), "an entry has a name");
    Cubin cubin;
    if (entry->kind == ENTRY_CUBIN && contents.data && !cubin_inspect(arena, contents, &cubin)) {
        NameTable names = {0};
        names_intern(arena, &names, TEXT("k"));
        cubin_shared_name(&cubin, &names);
    }
}

typedef VECTOR(Text) Texts;

/* Lengthens each module and removes some cubins. Returns what the entries that stay should hold. */
static Texts change_entries(Arena *arena, Container *container) {
    Texts expected = {0};
    bool can_change = container_is_writable(container);
    for_each_item (entry, &container->entries) {
        Text contents = contents_of(arena, entry);
        inspect(arena, container, entry, contents);
        if (can_change && entry->header.length && contents.data && entry->kind == ENTRY_PTX) {
            contents = text_of(arena_format(arena, "%s\n// changed\n", contents.data));
            entry->replacement = entry_with_ptx(arena, entry, contents, PTX(9, 0), entry->target);
        } else if (can_change && entry->header.length && entry->kind == ENTRY_CUBIN && entry->number % 2) {
            entry->replacement = TEXT("");
            continue;
        }
        VECTOR_PUSH(arena, &expected, contents);
    }
    return expected;
}

void fuzz(Arena *arena, Text input) {
    Container *container = read_container(arena, input);
    if (!container)
        return;
    Text written;
    Diagnostics *diagnostics = every_diagnostic(arena);
    if (container_is_writable(container) && container->kind != FILE_ARCHIVE) {
        require(container_write(arena, container, &written, diagnostics), "an unchanged file can be written");
        require(text_equals(input, written), "an unchanged file keeps its bytes");
    }
    Texts expected = change_entries(arena, container);
    if (!container_is_writable(container))
        return;
    bool is_written = container_write(arena, container, &written, diagnostics);
    require_explained(is_written, diagnostics);
    if (!is_written)
        return;
    Container *again = read_container(arena, written);
    require(again, "a written file can be read");
    require(again->entries.count == expected.count, "no entry is lost or added");
    for (size_t i = 0; i < expected.count; i++)
        require(text_equals(expected.items[i], contents_of(arena, &again->entries.items[i])),
                "each entry holds what was put in it");
}
