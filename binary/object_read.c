/* Finding the fatbins in a host's ELF file. */
#include "binary/bytes.h"
#include "binary/elf_file.h"
#include "binary/formats.h"

/* What host code hands to the runtime. Version 2 also lists the fatbins that nvlink was given. */
typedef struct {
    uint32_t magic, version;
    uint64_t fatbin, inputs;
} Registration;

enum { REGISTRATION_MAGIC = 0x466243B1, REGISTRATION_OF_LINKED_CODE = 2 };

static bool registers_linked_code(Text segment) {
    Registration record;
    for (size_t at = 0; bytes_load(segment, at, &record, sizeof record); at += sizeof(uint64_t))
        if (record.magic == REGISTRATION_MAGIC && record.version == REGISTRATION_OF_LINKED_CODE)
            return true;
    return false;
}

const char *object_read(Arena *arena, Container *container, size_t member) {
    ElfFile file;
    Text bytes = container->members.items[member].bytes;
    const char *problem = elf_file_read(arena, bytes, &file);
    size_t room = bytes.length;
    for (size_t i = 0; !problem && i < file.sections.count; i++) {
        const ElfSection *section = &file.sections.items[i];
        bool is_relocatable = text_is(section->name, "__nv_relfatbin");
        if (!is_relocatable && !text_is(section->name, ".nv_fatbin"))
            continue;
        if (section->contents.length > room)
            return "sections of this ELF file overlap; it is damaged, so build or fetch it again";
        room -= section->contents.length;
        problem = fatbins_read(arena, container, section->contents,
                               (Bundle){.member = member, .section = i, .is_relocatable = is_relocatable});
    }
    container->members.items[member].registers_linked_code =
        !problem && registers_linked_code(elf_file_section(&file, ".nvFatBinSegment"));
    return problem;
}
