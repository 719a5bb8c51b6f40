/* Finding the device code in a host's object. */
#include "tool/binary/bytes.h"
#include "tool/binary/elf_file.h"
#include "tool/binary/formats.h"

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
                (!hiding_places[i].needs_registration || bytes_include(section->contents, REGISTERS)))
                return hiding_places[i].description;
    return NULL;
}

const char *bitcode_hidden_code(Text bytes) {
    bool holds_code = text_starts_with(bytes, TEXT("BC\xC0\xDE")) &&
                      (bytes_include(bytes, REGISTERS) || bytes_include(bytes, TEXT("llvm.embedded.object")));
    return holds_code ? host_bytecode : NULL;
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
    container->members.items[member].hidden_code = hidden_code_in(&file);
    return problem;
}
