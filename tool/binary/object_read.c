#include "tool/binary/object_read.h"

#include "tool/binary/fatbin.h"
#include "tool/binary/registration.h"

static size_t count_device_links(const ElfSection *section) {
    Window window = {.extent = section->place};
    Registration record;
    size_t count = 0;
    for (size_t at = 0; registration_next(&window, &at, &record); at += sizeof record)
        count += record.version == REGISTRATION_OF_LINKED_CODE;
    return count;
}

/* Host code that has a fatbin calls a function whose name starts so. */
#define REGISTERS TEXT("__cudaRegister")

static const char host_bytecode[] = "the host compiler's -flto bytecode";

/* By the start of a section's name. */
static const struct {
    const char *prefix;
    bool needs_registration;
    const char *description;
} hiding_places[] = {
    {".gnu.lto_.symtab", true, host_bytecode},
    {".llvm.lto", true, host_bytecode},
    {".llvm.offloading", false, "clang's .llvm.offloading section"},
};

static const char *hidden_code_in(const ElfFile *file) {
    for_each_item (section, &file->sections)
        for (size_t i = 0; i < COUNT_OF(hiding_places); i++)
            if (text_starts_with(section->name, text_of(hiding_places[i].prefix)) &&
                (!hiding_places[i].needs_registration || extent_includes(section->place, REGISTERS)))
                return hiding_places[i].description;
    return NULL;
}

const char *bitcode_hidden_code(Extent bytes) {
    char magic[4];
    bool holds_code =
        extent_read(bytes, 0, magic, sizeof magic) && !memcmp(magic, "BC\xC0\xDE", sizeof magic) &&
        (extent_includes(bytes, REGISTERS) || extent_includes(bytes, TEXT("llvm.embedded.object")));
    return holds_code ? host_bytecode : NULL;
}

static bool holds_relocatable_fatbins(const ElfSection *section) {
    return text_is(section->name, "__nv_relfatbin");
}

static bool holds_fatbins(const ElfSection *section) {
    return holds_relocatable_fatbins(section) || text_is(section->name, ".nv_fatbin");
}

size_t object_loose_fatbins(Arena *scratch, const Member *member) {
    ElfFile file;
    if ((member->kind != FILE_OBJECT && member->kind != FILE_LINKED) ||
        elf_file_open(scratch, member->bytes, &file))
        return 0;
    size_t total = 0, room = member->bytes.length; /* overlapping sections must not multiply the work */
    for_each_item (section, &file.sections) {
        if ((section->header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC || holds_fatbins(section) ||
            section->place.length > room)
            continue;
        room -= section->place.length;
        total += fatbins_among(section->place);
    }
    return total;
}

static const char *read_fatbins(Arena *arena, Container *container, size_t member, const ElfFile *file) {
    size_t room = container->members.items[member].bytes.length;
    for (size_t i = 0; i < file->sections.count; i++) {
        const ElfSection *section = &file->sections.items[i];
        if (!holds_fatbins(section))
            continue;
        if (section->place.length > room)
            return "sections of this ELF file overlap; it is damaged, so build or fetch it again";
        room -= section->place.length;
        const char *problem = fatbins_read(
            arena, container, section->place,
            (Bundle){.member = member, .section = i, .is_relocatable = holds_relocatable_fatbins(section)});
        if (problem)
            return problem;
    }
    return NULL;
}

const char *object_read(Arena *arena, Arena *scratch, Container *container, size_t index) {
    Member *member = &container->members.items[index];
    ElfFile file;
    const char *problem = elf_file_open(scratch, member->bytes, &file);
    if (problem)
        return problem;
    if (!file.sections.count && extent_includes(member->bytes, TEXT(FATBIN_MAGIC)))
        return "this file has no section headers, so its device code cannot be found; take it from before "
               "they were stripped";
    for_each_item (section, &file.sections)
        member->device_links += holds_registrations(section) ? count_device_links(section) : 0;
    member->hidden_code = hidden_code_in(&file);
    return read_fatbins(arena, container, index, &file);
}
