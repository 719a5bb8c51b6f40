/* Writing an unlinked object whose fatbins changed size. Its sections keep their order and their bytes,
 * but for the symbols and relocations that point at a fatbin. libelf writes only to files. */
#include "tool/binary/bytes.h"
#include "tool/binary/elf_file.h"
#include "tool/binary/formats.h"

#include <stdlib.h>

/* A section's alignment in memory is the linker's affair. In the file it is only customary. */
enum { MAX_FILE_ALIGNMENT = 64 };

typedef struct {
    Arena *arena;
    ElfFile file;
    Moves *moves;     /* for each section; empty if it did not change */
    Text *contents;   /* the new ones, for each section */
    size_t symbols;   /* the index of the symbol table, or 0 */
    Text far_indices; /* the symbols' section numbers that need more than 16 bits */
} Object;

static const char inner_reference[] = "something in this object points into the middle of a fatbin, which "
                                      "would move; compile it under 'ptxrw wrap' instead";
static const char overlap[] = "sections of this object overlap; it is damaged, so build or fetch it again";

static int compare_with_move(const void *key, const void *item) {
    uint64_t offset = *(const uint64_t *)key;
    const Move *move = item;
    return (offset > move->old_end) - (offset < move->old_start);
}

/* Only the ends of a fatbin, and of the section, have a new place. */
static bool follow(const Object *object, size_t section, uint64_t *offset) {
    const Moves *moves = &object->moves[section];
    const Move *move = bsearch(offset, moves->items, moves->count, sizeof *move, compare_with_move);
    if (*offset == object->file.sections.items[section].contents.length)
        *offset = object->contents[section].length;
    else if (move && (*offset == move->old_start || *offset == move->old_end))
        *offset = *offset == move->old_start ? move->new_start : move->new_end;
    else
        return *offset == 0;
    return true;
}

/* The changed section in which a symbol lies, or 0. `symbol` is as the input has it. */
static size_t moved_section_of(const Object *object, size_t index, Elf64_Sym *symbol) {
    Text table = object->file.sections.items[object->symbols].contents;
    if (!bytes_load(table, index * sizeof *symbol, symbol, sizeof *symbol))
        return 0;
    uint32_t section = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : 0;
    if (symbol->st_shndx == SHN_XINDEX)
        bytes_load(object->far_indices, index * sizeof section, &section, sizeof section);
    return section < object->file.sections.count && object->moves[section].count ? section : 0;
}

static char *editable(Object *object, size_t section) {
    Text *contents = &object->contents[section];
    char *copy = arena_copy(object->arena, contents->data, contents->length);
    contents->data = copy;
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
        if (!follow(object, section, &symbol.st_value) || !follow(object, section, &end))
            return inner_reference;
        symbol.st_size = end - symbol.st_value;
        memcpy(table + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}

static const char *move_relocations(Object *object, size_t index) {
    char *table = editable(object, index);
    Elf64_Rela relocation;
    for (size_t at = 0; bytes_load(object->contents[index], at, &relocation, sizeof relocation);
         at += sizeof relocation) {
        Elf64_Sym symbol;
        size_t section = moved_section_of(object, ELF64_R_SYM(relocation.r_info), &symbol);
        /* Below a symbol lies no data, only the bias of an address relative to an instruction. */
        if (!section || relocation.r_addend <= 0)
            continue;
        uint64_t target = symbol.st_value + (uint64_t)relocation.r_addend;
        if (!follow(object, section, &target) || !follow(object, section, &symbol.st_value))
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
            object->far_indices = section->contents;
    }
    const char *problem = move_symbols(object);
    for (size_t i = 0; !problem && i < object->file.sections.count; i++) {
        enum { SHT_COMPACT_RELOCATIONS = 0x40000014 };
        const Elf64_Shdr *header = &object->file.sections.items[i].header;
        if (header->sh_type == SHT_REL || header->sh_type == SHT_COMPACT_RELOCATIONS)
            return "this object has relocations in a form that cannot be rewritten; compile it under "
                   "'ptxrw wrap' instead";
        if (header->sh_type != SHT_RELA)
            continue;
        bool patches_fatbin =
            header->sh_info < object->file.sections.count && object->moves[header->sh_info].count;
        problem = patches_fatbin ? inner_reference : move_relocations(object, i);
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
        if (!order[i]->contents.length)
            continue;
        if (order[i]->header.sh_offset < end)
            return true;
        end = order[i]->header.sh_offset + order[i]->contents.length;
    }
    return false;
}

static size_t append_aligned(Arena *arena, Buffer *out, Text bytes, uint64_t alignment) {
    static const char zeros[MAX_FILE_ALIGNMENT];
    size_t start = round_up(out->count, alignment && alignment < sizeof zeros ? alignment : sizeof zeros);
    buffer_append(arena, out, (Text){zeros, start - out->count});
    buffer_append(arena, out, bytes);
    return start;
}

static Text lay_out(Object *object, ElfSection *const *order) {
    Arena *arena = object->arena;
    ElfFile *file = &object->file;
    Elf64_Shdr *table = ARENA_ARRAY(arena, Elf64_Shdr, file->sections.count);
    Buffer out = {0};
    buffer_append(arena, &out, (Text){(const char *)&file->header, sizeof file->header});
    for (size_t i = 0; i < file->sections.count; i++) {
        size_t index = (size_t)(order[i] - file->sections.items);
        Elf64_Shdr *header = &table[index];
        *header = order[i]->header;
        if (header->sh_type != SHT_NULL)
            header->sh_offset = append_aligned(arena, &out, object->contents[index], header->sh_addralign);
        if (object->moves[index].count)
            header->sh_size = object->contents[index].length;
    }
    Text table_bytes = {(const char *)table, file->sections.count * sizeof *table};
    file->header.e_shoff = append_aligned(arena, &out, table_bytes, _Alignof(Elf64_Shdr));
    memcpy(out.items, &file->header, sizeof file->header);
    return (Text){out.items, out.count};
}

static void write_sections(Object *object, const Container *container, IndexRange bundles) {
    object->moves = ARENA_ARRAY(object->arena, Moves, object->file.sections.count);
    object->contents = ARENA_ARRAY(object->arena, Text, object->file.sections.count);
    for (size_t i = 0; i < object->file.sections.count; i++)
        object->contents[i] = object->file.sections.items[i].contents;
    for (IndexRange run = {bundles.first, bundles.first}; run.first < bundles.end; run.first = run.end) {
        size_t section = container->bundles.items[run.first].section;
        while (run.end < bundles.end && container->bundles.items[run.end].section == section)
            run.end++;
        if (bundles_changed(container, run))
            object->contents[section] = fatbins_write(object->arena, container, run,
                                                      object->contents[section], &object->moves[section]);
    }
}

const char *object_write(Arena *arena, const Container *container, const Member *member, Text *bytes) {
    Object object = {.arena = arena};
    const char *problem = elf_file_read(arena, member->bytes, &object.file);
    if (problem)
        return problem;
    const Elf64_Ehdr *header = &object.file.header;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_phnum)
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
