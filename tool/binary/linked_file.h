/* A shared library or an executable as the loader sees it. linked_write.h says how one is rewritten. */
#ifndef TOOL_BINARY_LINKED_FILE_H
#define TOOL_BINARY_LINKED_FILE_H

#include "tool/binary/elf_file.h"

enum { PAGE = 4096 };

/* Addresses, or offsets in the file. */
typedef struct {
    uint64_t start, end;
} Interval;

static inline uint64_t interval_length(Interval interval) {
    return interval.end - interval.start;
}

static inline bool interval_holds(Interval interval, uint64_t point) {
    return point >= interval.start && point < interval.end;
}

static inline bool intervals_overlap(Interval a, Interval b) {
    return a.start < b.end && b.start < a.end && a.start < a.end && b.start < b.end;
}

/* A part of the file that is in use. */
typedef struct {
    Interval offsets;
    const ElfSection *section; /* NULL for a header or a table of them */
} Occupant;

typedef VECTOR(Elf64_Phdr) Segments;

typedef struct {
    Extent bytes;
    ElfFile elf;
    Segments segments;
    VECTOR(Occupant) occupants; /* in order, and none overlaps another */
    /* What a segment's offset must keep in common with its address: a page, or a section's larger alignment.
     */
    uint64_t granule;
} LinkedFile;

/* Each returns NULL, or why the file cannot be rewritten. */
const char *linked_file_read(Arena *arena, Extent bytes, LinkedFile *file);
const char *unknown_layout(Arena *arena, const char *oddity);

/* The PT_LOAD that brings the section's bytes to its address, or NULL. */
const Elf64_Phdr *linked_file_segment_of(const LinkedFile *file, const ElfSection *section);
/* False if the file has no bytes for these addresses. */
bool linked_file_offset_of(const LinkedFile *file, uint64_t address, uint64_t length, uint64_t *offset);

/* .tbss has an address, but takes no room there. */
static inline bool section_has_addresses(const ElfSection *section) {
    const Elf64_Shdr *header = &section->header;
    return header->sh_flags & SHF_ALLOC && !(header->sh_flags & SHF_TLS && header->sh_type == SHT_NOBITS);
}

static inline Interval section_addresses(const ElfSection *section) {
    return (Interval){section->header.sh_addr, section->header.sh_addr + section->header.sh_size};
}

static inline Interval segment_addresses(const Elf64_Phdr *segment) {
    return (Interval){segment->p_vaddr, segment->p_vaddr + segment->p_memsz};
}

static inline Interval segment_offsets(const Elf64_Phdr *segment) {
    return (Interval){segment->p_offset, segment->p_offset + segment->p_filesz};
}

static inline Interval program_headers_offsets(const LinkedFile *file) {
    return (Interval){file->elf.header.e_phoff,
                      file->elf.header.e_phoff + file->segments.count * sizeof(Elf64_Phdr)};
}

#endif
