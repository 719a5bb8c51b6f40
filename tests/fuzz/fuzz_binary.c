/* Any bytes as a fatbin, an ELF file, an archive or a dump: read, changed, written and read again, twice
 * over. */
#include "tests/fuzz/properties.h"
#include "tool/binary/bytes.h"
#include "tool/binary/cubin_figures.h"
#include "tool/binary/entry.h"
#include "tool/binary/read.h"
#include "tool/binary/sources.h"
#include "tool/binary/write.h"

/* A small input may rightly claim more than libFuzzer lets a run allocate. */
enum { MAX_UNPACKED = 1 << 24, ROUNDS = 2 };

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

typedef VECTOR(Text) Texts;

typedef struct {
    Arena *arena;
    Container *container;
    uint64_t choices; /* from the input, so that a finding can be run again */
    Texts expected;   /* what each entry of the result should hold */
} Edit;

static unsigned choose(Edit *edit, unsigned count) {
    edit->choices = edit->choices * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(edit->choices >> 33) % count;
}

/* Bytes that do not compress, and as many as a few pages hold. */
static Text filler(Edit *edit) {
    size_t length = 8 * (size_t)choose(edit, 1200);
    char *bytes = arena_alloc(edit->arena, length);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(1 + choose(edit, 255));
    return (Text){bytes, length};
}

static void change_module(Edit *edit, Entry *entry, Text contents) {
    Arena *arena = edit->arena;
    if (!choose(edit, 3)) {
        Text added = filler(edit);
        Cubin cubin = {.compatibility = TEXT("\2\2\1\0")};
        VECTOR_PUSH(
            arena, &entry->additions,
            extent_of(entry_for_new_cubin(arena, entry, entry->target, entry->compression, added, &cubin)));
        VECTOR_PUSH(arena, &edit->expected, added);
    }
    contents = choose(edit, 2) ? text_of(arena_format(arena, "%s\n// changed\n", contents.data)) : TEXT("");
    Entry model = choose(edit, 2) ? *entry : entry_without_debugging(arena, entry, entry->recorded);
    entry_replace(entry, extent_of(entry_with_ptx(arena, &model, contents, PTX(9, 0), entry->target)));
    VECTOR_PUSH(arena, &edit->expected, contents);
}

static void change_cubin(Edit *edit, Entry *entry) {
    if (choose(edit, 3)) {
        entry_remove(entry);
        return;
    }
    Text bytes = filler(edit);
    Cubin cubin = {.compatibility = {"0123456789abcdefghij", choose(edit, 20)}};
    entry_replace(entry, extent_of(entry_with_cubin(edit->arena, entry, bytes, &cubin)));
    VECTOR_PUSH(edit->arena, &edit->expected, bytes);
}

static void inspect(Arena *arena, const Container *container, const Entry *entry, Text contents) {
    require(*entry_name(arena, container, entry), "an entry has a name");
    Cubin cubin;
    if (entry->kind != ENTRY_CUBIN || !contents.data || cubin_inspect(arena, contents, &cubin))
        return;
    NameTable names = {0};
    names_intern(arena, &names, TEXT("k"));
    cubin_shared_name(&cubin, &names);
    cubin_sources(container, entry, &cubin);
    CubinFunctions functions;
    cubin_figures(arena, contents, entry->target, &functions);
    require(cubin_code_equals(&cubin, &cubin), "a cubin has its own code");
}

static void change_entries(Edit *edit) {
    for_each_item (entry, &edit->container->entries) {
        Text contents = contents_of(edit->arena, entry);
        inspect(edit->arena, edit->container, entry, contents);
        if (entry->header.length && contents.data && entry->kind == ENTRY_PTX)
            change_module(edit, entry, contents);
        else if (entry->header.length && contents.data && entry->kind == ENTRY_CUBIN)
            change_cubin(edit, entry);
        else
            VECTOR_PUSH(edit->arena, &edit->expected, contents);
    }
}

/* As a loader would find them, by the program headers alone. No data if they are not loaded. */
static Text loaded_at(Text file, uint64_t address, uint64_t length) {
    Elf64_Ehdr header = {0};
    Elf64_Phdr segment;
    Text found = {0};
    bytes_load(file, 0, &header, sizeof header);
    for (size_t i = 0; i < header.e_phnum &&
                       bytes_load(file, header.e_phoff + i * sizeof segment, &segment, sizeof segment);
         i++)
        if (segment.p_type == PT_LOAD && address >= segment.p_vaddr &&
            bytes_hold((Text){"", segment.p_filesz}, address - segment.p_vaddr, length))
            bytes_part(file, segment.p_offset + (address - segment.p_vaddr), length, &found);
    return found;
}

static bool is_loaded(Text file, const ElfSection *section) {
    Text loaded = loaded_at(file, section->header.sh_addr, section->place.length);
    return section->header.sh_flags & SHF_ALLOC && loaded.length &&
           loaded.data == file.data + section->header.sh_offset;
}

static void require_same_program(Arena *arena, Text old, Text new) {
    ElfFile before = {0}, after = {0};
    require(!elf_file_open(arena, extent_of(old), &before) && !elf_file_open(arena, extent_of(new), &after) &&
                before.sections.count == after.sections.count,
            "no section is lost");
    require(before.header.e_entry == after.header.e_entry, "the entry point stays");
    for (size_t i = 0; i < before.sections.count; i++) {
        const ElfSection *section = &before.sections.items[i];
        if (!is_loaded(old, section))
            continue;
        require(is_loaded(new, &after.sections.items[i]), "what was loaded still is");
        if (text_is(section->name, ".text") && section->header.sh_type == SHT_PROGBITS)
            require(text_equals(extent_text(arena, section->place),
                                loaded_at(new, section->header.sh_addr, section->place.length)),
                    "host code keeps its bytes and addresses");
    }
}

/* No data if it is refused. */
static Text rewritten(Arena *arena, Container *container, Text input) {
    Extent bytes;
    Diagnostics *diagnostics = every_diagnostic(arena);
    require(container_write(arena, container, &bytes, diagnostics) &&
                text_equals(input, extent_text(arena, bytes)),
            "an unchanged file keeps its bytes");
    Edit edit = {.arena = arena, .container = container, .choices = text_hash(input)};
    change_entries(&edit);
    bool is_written = container_write(arena, container, &bytes, diagnostics);
    require_explained(is_written, diagnostics);
    if (!is_written)
        return (Text){0};
    Text written = extent_text(arena, bytes);
    Container *again = read_container(arena, written);
    require(again, "a written file can be read");
    require(again->entries.count == edit.expected.count, "no entry is lost or added");
    for (size_t i = 0; i < edit.expected.count; i++)
        require(text_equals(edit.expected.items[i], contents_of(arena, &again->entries.items[i])),
                "each entry holds what was put in it");
    if (container->kind == FILE_LINKED)
        require_same_program(arena, input, written);
    return written;
}

void fuzz(Arena *arena, Text input) {
    for (int round = 0; round < ROUNDS && input.data; round++) {
        Container *container = read_container(arena, input);
        input = container ? rewritten(arena, container, input) : (Text){0};
    }
}
