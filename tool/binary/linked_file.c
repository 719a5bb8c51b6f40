#include "tool/binary/linked_file.h"

#include <stdlib.h>

enum { MAX_SEGMENTS = 256, MAX_ALIGNMENT = 2 << 20 };
static const uint64_t address_limit = UINT64_C(1) << 47;

const char *unknown_layout(Arena *arena, const char *oddity) {
    return arena_format(arena,
                        "this file has a layout that ptxrw does not know: %s; build it under 'ptxrw wrap', "
                        "or rewrite its objects before the link",
                        oddity);
}

static bool is_addressable(uint64_t address, uint64_t size) {
    return address < address_limit && size < address_limit;
}

static const char *read_segments(Arena *arena, LinkedFile *file) {
    const Elf64_Ehdr *header = &file->elf.header;
    if (header->e_phentsize != sizeof(Elf64_Phdr) || !header->e_phnum || header->e_phnum > MAX_SEGMENTS)
        return "it has no program headers, or more than 256";
    uint64_t end = 0;
    for (size_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        Extent contents;
        if (!extent_read(file->bytes, header->e_phoff + i * sizeof segment, &segment, sizeof segment) ||
            !extent_part(file->bytes, segment.p_offset, segment.p_filesz, &contents) ||
            !is_addressable(segment.p_vaddr, segment.p_memsz))
            return "a segment lies outside the file";
        VECTOR_PUSH(arena, &file->segments, segment);
        if (segment.p_type != PT_LOAD)
            continue;
        if (segment.p_vaddr < end || segment.p_filesz > segment.p_memsz ||
            (segment.p_vaddr - segment.p_offset) % file->granule)
            return "its segments are out of order or out of line";
        end = segment_addresses(&segment).end;
    }
    return NULL;
}

static const char *read_alignments(LinkedFile *file) {
    for_each_item (section, &file->elf.sections) {
        const Elf64_Shdr *header = &section->header;
        if (!(header->sh_flags & SHF_ALLOC))
            continue;
        if (!is_addressable(header->sh_addr, header->sh_size) || header->sh_addralign > MAX_ALIGNMENT ||
            header->sh_addralign & (header->sh_addralign - 1))
            return "a section has an address or an alignment that no loader takes";
        if (header->sh_addralign > file->granule)
            file->granule = header->sh_addralign;
    }
    return NULL;
}

static int by_start(const void *a, const void *b) {
    uint64_t first = ((const Occupant *)a)->offsets.start, second = ((const Occupant *)b)->offsets.start;
    return (first > second) - (first < second);
}

static void occupy(Arena *arena, LinkedFile *file, uint64_t offset, uint64_t length,
                   const ElfSection *section) {
    if (length)
        VECTOR_PUSH(arena, &file->occupants, (Occupant){{offset, offset + length}, section});
}

static const char *list_occupants(Arena *arena, LinkedFile *file) {
    const Elf64_Ehdr *header = &file->elf.header;
    occupy(arena, file, 0, sizeof *header, NULL);
    occupy(arena, file, header->e_phoff, file->segments.count * sizeof(Elf64_Phdr), NULL);
    occupy(arena, file, header->e_shoff, file->elf.sections.count * sizeof(Elf64_Shdr), NULL);
    for_each_item (section, &file->elf.sections)
        occupy(arena, file, section->header.sh_offset, section->place.length, section);
    qsort(file->occupants.items, file->occupants.count, sizeof(Occupant), by_start);
    for (size_t i = 1; i < file->occupants.count; i++)
        if (file->occupants.items[i].offsets.start < file->occupants.items[i - 1].offsets.end)
            return "its sections overlap";
    return NULL;
}

const char *linked_file_read(Arena *arena, Extent bytes, LinkedFile *file) {
    *file = (LinkedFile){.bytes = bytes, .granule = PAGE};
    const char *problem = elf_file_open(arena, bytes, &file->elf);
    if (problem)
        return problem;
    const Elf64_Ehdr *header = &file->elf.header;
    if (!elf_is_native(header) || header->e_machine != EM_X86_64)
        return "this file is linked for another processor than x86-64; build it under 'ptxrw wrap', or "
               "rewrite its objects before the link";
    const char *oddity = header->e_type == ET_DYN || header->e_type == ET_EXEC
                             ? read_alignments(file)
                             : "it is neither a library nor an executable";
    if (!oddity)
        oddity = read_segments(arena, file);
    if (!oddity)
        oddity = list_occupants(arena, file);
    return oddity ? unknown_layout(arena, oddity) : NULL;
}

static const Elf64_Phdr *segment_at(const LinkedFile *file, uint64_t address, uint64_t length) {
    for_each_item (segment, &file->segments) {
        uint64_t inside = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && inside < segment->p_filesz && length <= segment->p_filesz - inside)
            return segment;
    }
    return NULL;
}

bool linked_file_offset_of(const LinkedFile *file, uint64_t address, uint64_t length, uint64_t *offset) {
    const Elf64_Phdr *segment = segment_at(file, address, length);
    if (segment)
        *offset = segment->p_offset + (address - segment->p_vaddr);
    return segment;
}

const Elf64_Phdr *linked_file_segment_of(const LinkedFile *file, const ElfSection *section) {
    const Elf64_Shdr *header = &section->header;
    if (!(header->sh_flags & SHF_ALLOC) || !section->place.length)
        return NULL;
    const Elf64_Phdr *segment = segment_at(file, header->sh_addr, header->sh_size);
    return segment && header->sh_offset - segment->p_offset == header->sh_addr - segment->p_vaddr ? segment
                                                                                                  : NULL;
}
