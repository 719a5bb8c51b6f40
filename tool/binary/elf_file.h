/* An ELF file's sections, each checked to lie within the file. */
#ifndef TOOL_BINARY_ELF_FILE_H
#define TOOL_BINARY_ELF_FILE_H

#include "base/vector.h"

#include <elf.h>

typedef struct {
    Text name;
    Elf64_Shdr header;
    Text contents; /* empty if it takes no room in the file */
} ElfSection;

typedef struct {
    Elf64_Ehdr header;
    VECTOR(ElfSection) sections;
} ElfFile;

/* Returns NULL, or what is wrong. */
const char *elf_file_read(Arena *arena, Text bytes, ElfFile *file);
/* The contents of the first section of that name; empty if there is none. */
Text elf_file_section(const ElfFile *file, const char *name);

/* libelf's handle on an ELF file or an archive, or NULL. It is the caller's to elf_end. */
struct Elf *elf_open_bytes(Text bytes);

#endif
