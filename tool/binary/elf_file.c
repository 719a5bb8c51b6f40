#include "tool/binary/elf_file.h"

#include "tool/binary/bytes.h"

#include <gelf.h>
#include <pthread.h>

static const char damaged[] =
    "this ELF file is cut short or its section table is damaged; build or fetch it again";

static bool add_section(Arena *arena, ElfFile *file, Extent bytes, const Elf64_Shdr *header) {
    ElfSection section = {.header = *header, .place = extent_slice(bytes, 0, 0), .contents = TEXT("")};
    bool takes_room = header->sh_type != SHT_NULL && header->sh_type != SHT_NOBITS;
    bool fits = !takes_room || extent_part(bytes, header->sh_offset, header->sh_size, &section.place);
    VECTOR_PUSH(arena, &file->sections, section);
    return fits || file->header.e_machine == EM_CUDA; /* which has types of its own that take no room */
}

static bool name_sections(Arena *arena, ElfFile *file, size_t table) {
    if (table >= file->sections.count)
        return false;
    Text names = extent_text(arena, file->sections.items[table].place);
    for_each_item (section, &file->sections)
        section->name = bytes_string(names, section->header.sh_name);
    return true;
}

static bool read_sections(Arena *arena, Elf *elf, Text bytes, ElfFile *file) {
    size_t count, names;
    if (!gelf_getehdr(elf, &file->header) || elf_getshdrnum(elf, &count))
        return false;
    if (!count) /* libelf also says so of a table that lies past the end */
        return !file->header.e_shoff;
    for (size_t i = 0; i < count; i++) {
        Elf64_Shdr header;
        if (!gelf_getshdr(elf_getscn(elf, i), &header) ||
            !add_section(arena, file, extent_of(bytes), &header))
            return false;
        VECTOR_LAST(&file->sections).contents = extent_text(arena, VECTOR_LAST(&file->sections).place);
    }
    return !elf_getshdrstrndx(elf, &names) && name_sections(arena, file, names);
}

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

const char *elf_file_read(Arena *arena, Text bytes, ElfFile *file) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    *file = (ElfFile){0};
    Elf *elf = elf_memory((char *)bytes.data, bytes.length); /* which only reads them */
    bool is_sound = elf && read_sections(arena, elf, bytes, file);
    elf_end(elf);
    return is_sound ? NULL : damaged;
}

/* libelf takes a whole file in memory or a descriptor, and an extent is neither. */
static bool open_sections(Arena *arena, Extent bytes, ElfFile *file) {
    const Elf64_Ehdr *header = &file->header;
    Elf64_Shdr first, section; /* the first holds the numbers that the header has no room for */
    Window table = {0};
    if (header->e_shentsize != sizeof first || !extent_read(bytes, header->e_shoff, &first, sizeof first))
        return false;
    uint64_t count = header->e_shnum ? header->e_shnum : first.sh_size;
    if (count > bytes.length || !extent_part(bytes, header->e_shoff, count * sizeof section, &table.extent))
        return false;
    for (size_t at = 0; window_read(&table, at, &section, sizeof section); at += sizeof section)
        if (!add_section(arena, file, bytes, &section))
            return false;
    return name_sections(arena, file, header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx);
}

const char *elf_file_open(Arena *arena, Extent bytes, ElfFile *file) {
    *file = (ElfFile){0};
    if (extent_read(bytes, 0, &file->header, sizeof file->header) && elf_is_native(&file->header))
        return !file->header.e_shoff || open_sections(arena, bytes, file) ? NULL : damaged;
    const char *problem = elf_file_read(arena, extent_text(arena, bytes), file);
    for_each_item (section, &file->sections)
        section->place =
            extent_slice(bytes, section->place.length ? section->header.sh_offset : 0, section->place.length);
    return problem;
}

Text elf_file_section(const ElfFile *file, const char *name) {
    for_each_item (section, &file->sections)
        if (text_is(section->name, name))
            return section->contents;
    return TEXT("");
}
