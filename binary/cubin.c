#include "binary/cubin.h"

#include "binary/bytes.h"
#include "binary/formats.h"

/* Up to this version the flags of the ELF header name both architectures. After it, notes do. */
enum { LAST_ABI_WITHOUT_NOTES = 7 };

/* The offsets are into the strings that follow. */
typedef struct {
    uint32_t version, object, tool, tool_version, tool_branch, tool_options;
} ToolNote;

typedef struct {
    uint16_t version, source_number;
} SourceNote;

static Text first_note(const ElfFile *file, const char *section) {
    Text notes = elf_file_section(file, section), description = TEXT("");
    Elf64_Nhdr note;
    if (bytes_load(notes, 0, &note, sizeof note))
        bytes_part(notes, sizeof note + round_up(note.n_namesz, 4), note.n_descsz, &description);
    return description;
}

static unsigned source_number_of(const Cubin *cubin) {
    if (cubin->abi_version <= LAST_ABI_WITHOUT_NOTES)
        return cubin->file.header.e_flags >> 16 & 0xFF;
    SourceNote note = {0};
    if (!bytes_load(first_note(&cubin->file, ".note.nv.cuinfo"), 0, &note, sizeof note))
        bytes_load(first_note(&cubin->file, ".note.nv.cuver"), 0, &note, sizeof note);
    return note.source_number;
}

static void read_tool(Cubin *cubin) {
    Text description = first_note(&cubin->file, ".note.nv.tkinfo");
    ToolNote note = {0};
    Text strings = TEXT("");
    if (bytes_load(description, 0, &note, sizeof note))
        strings = text_after(description, sizeof note);
    cubin->tool = bytes_string(strings, note.tool);
    cubin->tool_version = bytes_string(strings, note.tool_version);
    cubin->tool_options = bytes_string(strings, note.tool_options);
}

const char *cubin_inspect(Arena *arena, Text bytes, Cubin *cubin) {
    *cubin = (Cubin){0};
    const char *problem = elf_file_read(arena, bytes, &cubin->file);
    if (problem)
        return problem;
    cubin->is_relocatable = cubin->file.header.e_type == ET_REL;
    cubin->abi_version = cubin->file.header.e_ident[EI_ABIVERSION];
    cubin->source_number = source_number_of(cubin);
    cubin->compatibility = elf_file_section(&cubin->file, ".nv.compat");
    read_tool(cubin);
    return NULL;
}

NameId cubin_shared_name(const Cubin *cubin, const NameTable *names) {
    Text table = elf_file_section(&cubin->file, ".symtab");
    Text strings = elf_file_section(&cubin->file, ".strtab");
    Elf64_Sym symbol;
    for (size_t at = 0; bytes_load(table, at, &symbol, sizeof symbol); at += sizeof symbol) {
        NameId id = names_find(names, bytes_string(strings, symbol.st_name));
        if (id && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL)
            return id;
    }
    return NO_NAME;
}

const char *cubin_read(Arena *arena, Container *container, size_t member) {
    Text bytes = container->members.items[member].bytes;
    Cubin cubin;
    const char *problem = cubin_inspect(arena, bytes, &cubin);
    if (problem)
        return problem;
    unsigned shift = cubin.abi_version <= LAST_ABI_WITHOUT_NOTES ? 0 : 8;
    container_add_bundle(arena, container,
                         (Bundle){.member = member, .is_relocatable = cubin.is_relocatable});
    container_add_entry(arena, container,
                        (Entry){.kind = ENTRY_CUBIN,
                                .target = {.number = cubin.file.header.e_flags >> shift & 0xFF},
                                .payload = bytes,
                                .stored_size = bytes.length,
                                .size = bytes.length});
    return NULL;
}
