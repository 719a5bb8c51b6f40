#include "tool/binary/linked_write.h"

#include "tool/binary/linked_check.h"

#include <stdlib.h>

/* What takes the place of some bytes of the old file. */
typedef struct {
    Interval offsets;
    Extent bytes;
} Splice;

typedef struct {
    Arena *arena;
    const NewFatbins *fatbins;
    LinkedFile file;
    Layout layout;
    VECTOR(Splice) splices;
} Writer;

static void splice(Writer *writer, Interval offsets, Extent bytes) {
    VECTOR_PUSH(writer->arena, &writer->splices, (Splice){offsets, bytes});
}

static void patch(Writer *writer, uint64_t offset, const void *record, size_t size) {
    splice(writer, (Interval){offset, offset + size}, extent_of_copy(writer->arena, record, size));
}

/* The tables and the fatbins, as they fill `length` bytes of the new file from `offset` on. */
static Extent cargo(const Writer *writer, uint64_t offset, uint64_t length) {
    const Relocated *tables = &writer->layout.tables.taken, *fatbins = &writer->layout.fatbins;
    Extent parts[] = {
        extent_of_zeros(tables->offset - offset),
        extent_slice(writer->file.bytes, tables->offsets.start, interval_length(tables->offsets)),
        extent_of_zeros(fatbins->offset - tables->offset - interval_length(tables->offsets)),
        writer->fatbins->bytes,
        extent_of_zeros(offset + length - fatbins->offset - writer->layout.size),
    };
    return extent_join(writer->arena, &(Extents){.items = arena_copy(writer->arena, parts, sizeof parts),
                                                 .count = COUNT_OF(parts)});
}

static void write_fatbins(Writer *writer) {
    const Layout *layout = &writer->layout;
    if (!layout->inserted_length) {
        splice(writer, layout->slot, cargo(writer, layout->slot.start, layout->slot_length));
        return;
    }
    splice(writer, layout->slot, extent_of_zeros(layout->slot_length));
    splice(writer, (Interval){layout->insertion_point, layout->insertion_point},
           cargo(writer, layout_follow(layout, layout->insertion_point, true), layout->inserted_length));
}

/* With the tables that slide, and zeros where others were. */
static void write_program_headers(Writer *writer) {
    const Layout *layout = &writer->layout;
    const Relocated *slid = &layout->tables.slid;
    Interval old = program_headers_offsets(&writer->file);
    size_t size = layout->segments.count * sizeof(Elf64_Phdr);
    Interval rest = {old.start + size,
                     layout->tables.taken.offsets.end ? layout->tables.taken.offsets.end : old.end};
    patch(writer, old.start, layout->segments.items, size);
    if (slid->offset) {
        Extent bytes = extent_slice(writer->file.bytes, slid->offsets.start, interval_length(slid->offsets));
        splice(writer, (Interval){rest.start, slid->offset}, extent_of_zeros(slid->offset - rest.start));
        rest.start = slid->offset + bytes.length;
        splice(writer, (Interval){slid->offset, rest.start}, bytes);
    }
    if (rest.start < rest.end)
        splice(writer, rest, extent_of_zeros(interval_length(rest)));
}

/* The run that a section went with, or NULL if it kept its address. */
static const Relocated *run_of(const Writer *writer, size_t index) {
    const ElfFile *elf = &writer->file.elf;
    if (index >= elf->sections.count || !elf->sections.items[index].place.length)
        return NULL;
    return layout_run_at_offset(&writer->layout, elf->sections.items[index].header.sh_offset);
}

static void write_section_headers(Writer *writer) {
    const ElfFile *elf = &writer->file.elf;
    Elf64_Shdr *table = ARENA_ARRAY(writer->arena, Elf64_Shdr, elf->sections.count);
    for (size_t i = 0; i < elf->sections.count; i++) {
        const Relocated *run = run_of(writer, i);
        table[i] = elf->sections.items[i].header;
        if (run == &writer->layout.fatbins)
            table[i].sh_size = writer->layout.size;
        if (run) {
            table[i].sh_addr += run->address - run->addresses.start;
            table[i].sh_offset += run->offset - run->offsets.start;
        } else {
            bool is_loaded =
                table[i].sh_flags & SHF_ALLOC &&
                (table[i].sh_offset < writer->layout.insertion_point || !elf->sections.items[i].place.length);
            table[i].sh_offset = layout_follow(&writer->layout, table[i].sh_offset, is_loaded);
        }
    }
    patch(writer, elf->header.e_shoff, table, elf->sections.count * sizeof *table);
}

static void write_elf_header(Writer *writer) {
    Elf64_Ehdr header = writer->file.elf.header;
    header.e_phnum = (Elf64_Half)writer->layout.segments.count;
    header.e_phoff = layout_follow(&writer->layout, header.e_phoff, false);
    header.e_shoff = layout_follow(&writer->layout, header.e_shoff, false);
    patch(writer, 0, &header, sizeof header);
}

/* GNU ld writes the address in the record even where a relocation supplies it, and lld does not. */
static void follow_with_pointer(Writer *writer, const Pointer *pointer) {
    const Relocated *fatbins = &writer->layout.fatbins;
    uint64_t inside = pointer->target - fatbins->addresses.start, written = 0;
    if (!interval_holds(fatbins->addresses, pointer->target) || !fatbins_follow(writer->fatbins, &inside))
        return;
    uint64_t target = fatbins->address + inside;
    extent_read(writer->file.bytes, pointer->offset, &written, sizeof written);
    if (written == pointer->target)
        patch(writer, pointer->offset, &target, sizeof target);
    if (pointer->addend_offset)
        patch(writer, pointer->addend_offset, &target, sizeof target);
}

static bool locates_table(Elf64_Sxword tag) {
    return tag == DT_HASH || tag == DT_GNU_HASH || tag == DT_SYMTAB || tag == DT_STRTAB || tag == DT_VERSYM ||
           tag == DT_VERDEF || tag == DT_VERNEED;
}

static void follow_with_dynamic(Writer *writer, const Elf64_Phdr *segment) {
    Window window = {.extent = extent_slice(writer->file.bytes, segment->p_offset, segment->p_filesz)};
    Elf64_Dyn item;
    for (size_t at = 0; window_read(&window, at, &item, sizeof item) && item.d_tag != DT_NULL;
         at += sizeof item) {
        const Relocated *tables = layout_run_at_address(&writer->layout, item.d_un.d_ptr);
        if (!tables || !locates_table(item.d_tag))
            continue;
        item.d_un.d_ptr += tables->address - tables->addresses.start;
        patch(writer, segment->p_offset + at, &item, sizeof item);
    }
}

/* These are for debuggers alone. One in the middle of a fatbin is left at its start. */
static void follow_with_symbol(const Writer *writer, const Relocated *run, Elf64_Sym *symbol) {
    uint64_t start = symbol->st_value - run->addresses.start, end = start + symbol->st_size;
    if (run == &writer->layout.fatbins) {
        const Move *move = fatbins_find(writer->fatbins, start);
        if (!fatbins_follow(writer->fatbins, &start))
            start = move ? move->new_start : 0;
        symbol->st_size = symbol->st_size && fatbins_follow(writer->fatbins, &end) ? end - start : 0;
    }
    symbol->st_value = run->address + start;
}

static void follow_with_symbols(Writer *writer, const ElfSection *table) {
    Window window = {.extent = table->place};
    Elf64_Sym symbol;
    for (size_t at = 0; window_read(&window, at, &symbol, sizeof symbol); at += sizeof symbol) {
        const Relocated *run = symbol.st_shndx < SHN_LORESERVE ? run_of(writer, symbol.st_shndx) : NULL;
        if (!run)
            continue;
        follow_with_symbol(writer, run, &symbol);
        patch(writer, table->header.sh_offset + at, &symbol, sizeof symbol);
    }
}

static int by_offsets(const void *a, const void *b) {
    Interval first = ((const Splice *)a)->offsets, second = ((const Splice *)b)->offsets;
    if (first.start != second.start)
        return first.start < second.start ? -1 : 1;
    return (first.end > second.end) - (first.end < second.end);
}

/* False if two of them overlap. */
static bool apply_splices(Writer *writer, Extent *bytes) {
    qsort(writer->splices.items, writer->splices.count, sizeof(Splice), by_offsets);
    Extents out = {0};
    uint64_t copied = 0;
    for_each_item (next, &writer->splices) {
        if (next->offsets.start < copied || next->offsets.end > writer->file.bytes.length)
            return false;
        VECTOR_PUSH(writer->arena, &out,
                    extent_slice(writer->file.bytes, copied, next->offsets.start - copied));
        VECTOR_PUSH(writer->arena, &out, next->bytes);
        copied = next->offsets.end;
    }
    VECTOR_PUSH(writer->arena, &out, extent_after(writer->file.bytes, copied));
    *bytes = extent_join(writer->arena, &out);
    return true;
}

static void list_splices(Writer *writer, const Pointers *registered) {
    write_elf_header(writer);
    write_program_headers(writer);
    write_section_headers(writer);
    write_fatbins(writer);
    for_each_item (pointer, registered)
        follow_with_pointer(writer, pointer);
    for_each_item (segment, &writer->file.segments)
        if (segment->p_type == PT_DYNAMIC)
            follow_with_dynamic(writer, segment);
    for_each_item (section, &writer->file.elf.sections)
        if (section->header.sh_type == SHT_SYMTAB)
            follow_with_symbols(writer, section);
}

static const char *replace_section(Arena *arena, size_t index, const NewFatbins *fatbins, Extent *bytes) {
    Writer writer = {.arena = arena, .fatbins = fatbins};
    const LinkedFile *file = &writer.file;
    const char *problem = linked_file_read(arena, *bytes, &writer.file);
    if (problem || extent_error(*bytes))
        return problem;
    problem =
        layout_plan(arena, file, &file->elf.sections.items[index], fatbins->bytes.length, &writer.layout);
    if (problem)
        return problem;
    Pointers registered = pointers_of_registrations(arena, file);
    problem = pointers_account(arena, file, &registered, &writer.layout, fatbins);
    if (problem)
        return problem;
    list_splices(&writer, &registered);
    if (!apply_splices(&writer, bytes) ||
        !linked_reads_back(arena, file, &registered, &writer.layout, fatbins, *bytes))
        return unknown_layout(arena, "a rewritten copy would not load as the original does");
    return NULL;
}

/* With -rdc there are two sections of fatbins. The second is replaced in the result of the first. */
const char *linked_write(Arena *arena, const Container *container, const Member *member, Extent *bytes) {
    enum { MAX_FATBIN_SECTIONS = 8 };
    ElfFile original;
    const char *problem = elf_file_open(arena, member->bytes, &original);
    *bytes = member->bytes;
    size_t replaced = 0;
    for (IndexRange rest = member->bundles, run; !problem && !extent_error(*bytes) && rest.first < rest.end;
         rest.first = run.end) {
        run = bundles_of_one_section(container, rest);
        size_t index = container->bundles.items[run.first].section;
        if (!bundles_changed(container, run))
            continue;
        if (++replaced > MAX_FATBIN_SECTIONS)
            return unknown_layout(arena, "it has more than 8 sections of fatbins");
        NewFatbins fatbins = fatbins_write(arena, container, run, original.sections.items[index].place);
        problem = replace_section(arena, index, &fatbins, bytes);
    }
    return problem;
}
