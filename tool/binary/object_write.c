#include "tool/binary/object_write.h"

#include "tool/binary/bytes.h"
#include "tool/binary/elf_file.h"
#include "tool/binary/fatbin.h"

#include <stdlib.h>

/* A section's alignment in memory is the linker's affair. In the file it is only customary. */
enum { MAX_FILE_ALIGNMENT = 64 };

typedef struct {
    Arena *arena;
    ElfFile file;
    NewFatbins *fatbins; /* for each section; empty if it did not change */
    Extent *contents;    /* the new ones, for each section */
    size_t symbols;      /* the index of the symbol table, or 0 */
    Text old_symbols;
    Text far_indices; /* the symbols' section numbers that need more than 16 bits */
} Object;

static const char inner_reference[] = "something in this object points into the middle of a fatbin, which "
                                      "would move; compile it under 'ptxrw wrap' instead";
static const char overlap[] = "sections of this object overlap; it is damaged, so build or fetch it again";

static bool has_moved(const Object *object, size_t section) {
    return section < object->file.sections.count && object->fatbins[section].moves.count;
}

/* The changed section in which a symbol lies, or 0. `symbol` is as the input has it. */
static size_t moved_section_of(const Object *object, size_t index, Elf64_Sym *symbol) {
    if (!bytes_load(object->old_symbols, index * sizeof *symbol, symbol, sizeof *symbol))
        return 0;
    uint32_t section = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : 0;
    if (symbol->st_shndx == SHN_XINDEX)
        bytes_load(object->far_indices, index * sizeof section, &section, sizeof section);
    return section && has_moved(object, section) ? section : 0;
}

static char *editable(Object *object, size_t section) {
    Extent *contents = &object->contents[section];
    char *copy = arena_alloc(object->arena, contents->length);
    extent_read(*contents, 0, copy, contents->length);
    *contents = extent_of((Text){copy, contents->length});
    return copy;
}

static const char *move_symbols(Object *object) {
    char *table = editable(object, object->symbols);
    for (size_t i = 0; i < object->contents[object->symbols].length / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        size_t section = moved_section_of(object, i, &symbol);
        if (!section)
            continue;
        uint64_t end = symbol.st_value + symbol.st_size;
        if (!fatbins_follow(&object->fatbins[section], &symbol.st_value) ||
            !fatbins_follow(&object->fatbins[section], &end))
            return inner_reference;
        symbol.st_size = end - symbol.st_value;
        memcpy(table + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}

static const char *move_relocations(Object *object, size_t index) {
    char *table = editable(object, index);
    Elf64_Rela relocation;
    for (size_t at = 0; extent_read(object->contents[index], at, &relocation, sizeof relocation);
         at += sizeof relocation) {
        Elf64_Sym symbol;
        size_t section = moved_section_of(object, ELF64_R_SYM(relocation.r_info), &symbol);
        /* Below a symbol lies no data, only the bias of an address relative to an instruction. */
        if (!section || relocation.r_addend <= 0)
            continue;
        uint64_t target = symbol.st_value + (uint64_t)relocation.r_addend;
        if (!fatbins_follow(&object->fatbins[section], &target) ||
            !fatbins_follow(&object->fatbins[section], &symbol.st_value))
            return inner_reference;
        relocation.r_addend = (int64_t)(target - symbol.st_value);
        memcpy(table + at, &relocation, sizeof relocation);
    }
    return NULL;
}

static const char *move_references(Object *object) {
    for (size_t i = 0; i < object->file.sections.count; i++) {
        const ElfSection *section = &object->file.sections.items[i];
        if (section->header.sh_type == SHT_SYMTAB)
            object->symbols = i;
        if (section->header.sh_type == SHT_SYMTAB_SHNDX)
            object->far_indices = extent_text(object->arena, section->place);
    }
    object->old_symbols = extent_text(object->arena, object->contents[object->symbols]);
    const char *problem = move_symbols(object);
    for (size_t i = 0; !problem && i < object->file.sections.count; i++) {
        enum { SHT_COMPACT_RELOCATIONS = 0x40000014 };
        const Elf64_Shdr *header = &object->file.sections.items[i].header;
        if (header->sh_type == SHT_REL || header->sh_type == SHT_COMPACT_RELOCATIONS)
            return "this object has relocations in a form that cannot be rewritten; compile it under "
                   "'ptxrw wrap' instead";
        if (header->sh_type != SHT_RELA)
            continue;
        problem = has_moved(object, header->sh_info) ? inner_reference : move_relocations(object, i);
    }
    return problem;
}

static int compare_places(const void *a, const void *b) {
    const ElfSection *first = *(ElfSection *const *)a, *second = *(ElfSection *const *)b;
    if (first->header.sh_offset != second->header.sh_offset)
        return first->header.sh_offset < second->header.sh_offset ? -1 : 1;
    return (first > second) - (first < second);
}

static ElfSection **in_file_order(Object *object) {
    ElfSection **order = ARENA_ARRAY(object->arena, ElfSection *, object->file.sections.count);
    for (size_t i = 0; i < object->file.sections.count; i++)
        order[i] = &object->file.sections.items[i];
    qsort(order, object->file.sections.count, sizeof *order, compare_places);
    return order;
}

static bool sections_overlap(const Object *object, ElfSection *const *order) {
    uint64_t end = sizeof(Elf64_Ehdr);
    for (size_t i = 0; i < object->file.sections.count; i++) {
        if (!order[i]->place.length)
            continue;
        if (order[i]->header.sh_offset < end)
            return true;
        end = order[i]->header.sh_offset + order[i]->place.length;
    }
    return false;
}

typedef struct {
    Extents pieces;
    size_t length;
} Output;

static size_t append_aligned(Arena *arena, Output *out, Extent bytes, uint64_t alignment) {
    size_t start =
        round_up(out->length, alignment && alignment < MAX_FILE_ALIGNMENT ? alignment : MAX_FILE_ALIGNMENT);
    VECTOR_PUSH(arena, &out->pieces, extent_of_zeros(start - out->length));
    VECTOR_PUSH(arena, &out->pieces, bytes);
    out->length = start + bytes.length;
    return start;
}

static Extent lay_out(Object *object, ElfSection *const *order) {
    Arena *arena = object->arena;
    ElfFile *file = &object->file;
    Elf64_Ehdr *start = arena_copy(arena, &file->header, sizeof *start);
    Elf64_Shdr *table = ARENA_ARRAY(arena, Elf64_Shdr, file->sections.count);
    Output out = {0};
    append_aligned(arena, &out, extent_of((Text){(const char *)start, sizeof *start}), 1);
    for (size_t i = 0; i < file->sections.count; i++) {
        size_t index = (size_t)(order[i] - file->sections.items);
        Elf64_Shdr *header = &table[index];
        *header = order[i]->header;
        if (header->sh_type != SHT_NULL)
            header->sh_offset = append_aligned(arena, &out, object->contents[index], header->sh_addralign);
        if (has_moved(object, index))
            header->sh_size = object->contents[index].length;
    }
    Text table_bytes = {(const char *)table, file->sections.count * sizeof *table};
    start->e_shoff = append_aligned(arena, &out, extent_of(table_bytes), _Alignof(Elf64_Shdr));
    return extent_join(arena, &out.pieces);
}

static void write_sections(Object *object, const Container *container, IndexRange bundles) {
    object->fatbins = ARENA_ARRAY(object->arena, NewFatbins, object->file.sections.count);
    object->contents = ARENA_ARRAY(object->arena, Extent, object->file.sections.count);
    for (size_t i = 0; i < object->file.sections.count; i++)
        object->contents[i] = object->file.sections.items[i].place;
    for (IndexRange run; bundles.first < bundles.end; bundles.first = run.end) {
        run = bundles_of_one_section(container, bundles);
        size_t section = container->bundles.items[run.first].section;
        if (!bundles_changed(container, run))
            continue;
        object->fatbins[section] = fatbins_write(object->arena, container, run, object->contents[section]);
        object->contents[section] = object->fatbins[section].bytes;
    }
}

const char *object_write(Arena *arena, const Container *container, const Member *member, Extent *bytes) {
    Object object = {.arena = arena};
    const char *problem = elf_file_open(arena, member->bytes, &object.file);
    if (problem || extent_error(member->bytes))
        return problem;
    if (!elf_is_native(&object.file.header) || object.file.header.e_phnum)
        return "only a 64-bit little-endian object without segments can be rewritten; compile it under "
               "'ptxrw wrap' instead";
    ElfSection **order = in_file_order(&object);
    if (sections_overlap(&object, order))
        return overlap;
    write_sections(&object, container, member->bundles);
    problem = move_references(&object);
    if (!problem)
        *bytes = lay_out(&object, order);
    return problem;
}
