#include "tool/binary/elf_file.h"

#include "tool/binary/bytes.h"

#include <gelf.h>
#include <pthread.h>

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

struct Elf *elf_open_bytes(Text bytes) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    return elf_memory((char *)bytes.data, bytes.length); /* which only reads them */
}

static bool read_sections(Arena *arena, Elf *elf, Text bytes, ElfFile *file) {
    size_t count, names;
    if (!gelf_getehdr(elf, &file->header) || elf_getshdrnum(elf, &count))
        return false;
    if (!count) /* libelf also says so of a table that lies past the end */
        return !file->header.e_shoff;
    if (elf_getshdrstrndx(elf, &names) || names >= count)
        return false;
    for (size_t i = 0; i < count; i++) {
        ElfSection section = {.contents = TEXT("")};
        if (!gelf_getshdr(elf_getscn(elf, i), &section.header))
            return false;
        bool takes_room = section.header.sh_type != SHT_NULL && section.header.sh_type != SHT_NOBITS;
        /* A cubin has types of its own for memory that takes no room. */
        if (takes_room &&
            !bytes_part(bytes, section.header.sh_offset, section.header.sh_size, &section.contents) &&
            file->header.e_machine != EM_CUDA)
            return false;
        VECTOR_PUSH(arena, &file->sections, section);
    }
    for_each_item (section, &file->sections)
        section->name = bytes_string(file->sections.items[names].contents, section->header.sh_name);
    return true;
}

const char *elf_file_read(Arena *arena, Text bytes, ElfFile *file) {
    *file = (ElfFile){0};
    Elf *elf = elf_open_bytes(bytes);
    bool is_sound = elf && read_sections(arena, elf, bytes, file);
    elf_end(elf);
    return is_sound ? NULL
                    : "this ELF file is cut short or its section table is damaged; build or fetch it again";
}

Text elf_file_section(const ElfFile *file, const char *name) {
    for_each_item (section, &file->sections)
        if (text_is(section->name, name))
            return section->contents;
    return TEXT("");
}
