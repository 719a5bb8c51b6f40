#include "tool/binary/cubin.h"

#include "tool/binary/bytes.h"

#include <ctype.h>

/* Up to this version the flags of the ELF header name both architectures. After it, notes do. */
enum { LAST_ABI_WITHOUT_NOTES = 7 };
enum { ET_EXTENSIBLE = ET_LOPROC };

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

Version cuda_release(Text text) {
    Text numbers = {text.data, 0};
    for (int dots = 0; numbers.length < text.length; numbers.length++) {
        char next = text.data[numbers.length];
        if (next == '.' ? dots++ : !isdigit((unsigned char)next))
            break;
    }
    Version release;
    return version_parse(numbers, &release) ? release : 0;
}

/* From "Cuda compilation tools, release 13.0, V13.0.88", or else from an ELF version such as 124. */
static Version release_of(const Cubin *cubin, Text tool_version) {
    Text start = TEXT("Cuda compilation tools, release ");
    if (text_starts_with(tool_version, start))
        return cuda_release(text_after(tool_version, start.length));
    uint32_t number = cubin->file.header.e_version;
    return number > EV_CURRENT ? PTX(number / 10, number % 10) : 0;
}

static void read_tool(Cubin *cubin) {
    Text description = first_note(&cubin->file, ".note.nv.tkinfo");
    ToolNote note = {0};
    Text strings = TEXT("");
    if (bytes_load(description, 0, &note, sizeof note))
        strings = text_after(description, sizeof note);
    cubin->tool = bytes_string(strings, note.tool);
    cubin->release = release_of(cubin, bytes_string(strings, note.tool_version));
    cubin->tool_options = bytes_string(strings, note.tool_options);
}

const char *cubin_inspect(Arena *arena, Text bytes, Cubin *cubin) {
    *cubin = (Cubin){0};
    const char *problem = elf_file_read(arena, bytes, &cubin->file);
    if (problem)
        return problem;
    cubin->is_relocatable = cubin->file.header.e_type == ET_REL;
    cubin->is_extensible = cubin->file.header.e_type == ET_EXTENSIBLE;
    cubin->has_line_info = elf_file_section(&cubin->file, ".nv_debug_line_sass").length;
    cubin->abi_version = cubin->file.header.e_ident[EI_ABIVERSION];
    cubin->number =
        cubin->file.header.e_flags >> (cubin->abi_version <= LAST_ABI_WITHOUT_NOTES ? 0 : 8) & 0xFF;
    cubin->source_number = source_number_of(cubin);
    cubin->compatibility = elf_file_section(&cubin->file, ".nv.compat");
    read_tool(cubin);
    return NULL;
}

bool cubin_is_whole(Arena *scratch, Text bytes) {
    ElfFile file;
    if (elf_file_read(scratch, bytes, &file) || !file.sections.count)
        return false;
    for_each_item (section, &file.sections)
        if (section->header.sh_type == SHT_PROGBITS && section->contents.length != section->header.sh_size)
            return false;
    return bytes_hold(bytes, file.header.e_phoff, (uint64_t)file.header.e_phnum * file.header.e_phentsize);
}

bool cubin_is_empty(const Cubin *cubin) {
    for_each_item (section, &cubin->file.sections)
        if (section->header.sh_flags & SHF_ALLOC && section->header.sh_size &&
            !text_starts_with(section->name, TEXT(".nv.shared.reserved")))
            return false;
    return true;
}

/* All else is debug information and notes, which tell where and with what the cubin was made. */
static bool affects_running(const ElfFile *file, const ElfSection *section) {
    const Elf64_Shdr *header = &section->header;
    if ((header->sh_type == SHT_REL || header->sh_type == SHT_RELA) && header->sh_info < file->sections.count)
        header = &file->sections.items[header->sh_info].header;
    return header->sh_flags & SHF_ALLOC || text_starts_with(section->name, TEXT(".nv.info"));
}

/* The index of the first such section from `index` on, or the count of sections. */
static size_t next_code(const ElfFile *file, size_t index) {
    while (index < file->sections.count && !affects_running(file, &file->sections.items[index]))
        index++;
    return index;
}

static bool sections_are_equal(const ElfSection *a, const ElfSection *b) {
    /* What seems to be the contents of a variable with no initial value is the next section. */
    bool is_empty = a->header.sh_flags & SHF_WRITE && !text_ends_with(a->name, TEXT(".init"));
    return text_equals(a->name, b->name) && a->header.sh_size == b->header.sh_size &&
           (is_empty || text_equals(a->contents, b->contents));
}

bool cubin_code_equals(const Cubin *a, const Cubin *b) {
    size_t i = next_code(&a->file, 0), k = next_code(&b->file, 0);
    while (i < a->file.sections.count && k < b->file.sections.count) {
        if (!sections_are_equal(&a->file.sections.items[i], &b->file.sections.items[k]))
            return false;
        i = next_code(&a->file, i + 1);
        k = next_code(&b->file, k + 1);
    }
    return i == a->file.sections.count && k == b->file.sections.count;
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
