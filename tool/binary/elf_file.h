/* An ELF file's sections, each checked to lie within the file. */
#ifndef TOOL_BINARY_ELF_FILE_H
#define TOOL_BINARY_ELF_FILE_H

#include "tool/system/extent.h"

#include <elf.h>

typedef struct {
    Text name;
    Elf64_Shdr header;
    Extent place;  /* empty if it takes no room in the file */
    Text contents; /* the same, after elf_file_read */
} ElfSection;

typedef struct {
    Elf64_Ehdr header;
    VECTOR(ElfSection) sections;
} ElfFile;

/* Both return NULL, or what is wrong. The second reads only the sections' headers and names. */
const char *elf_file_read(Arena *arena, Text bytes, ElfFile *file);
const char *elf_file_open(Arena *arena, Extent bytes, ElfFile *file);

/* Whether its records are the Elf64 structs of this machine. */
static inline bool elf_is_native(const Elf64_Ehdr *header) {
    return header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_ident[EI_DATA] == ELFDATA2LSB;
}

/* The contents of the first section of that name; empty if there is none. */
Text elf_file_section(const ElfFile *file, const char *name);

#endif
