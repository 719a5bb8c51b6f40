#include "tool/binary/linked_headers.h"

#include "tool/binary/bytes.h"

enum { MAX_TABLES = 32 };

/* Only a program header or the dynamic section tells where these are. */
static bool is_loader_table(const ElfSection *section) {
    static const Elf64_Word types[] = {SHT_NOTE,   SHT_HASH,       SHT_GNU_HASH,   SHT_DYNSYM,
                                       SHT_STRTAB, SHT_GNU_versym, SHT_GNU_verdef, SHT_GNU_verneed};
    if (!section || section->header.sh_addralign > TABLE_ALIGNMENT)
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (section->header.sh_type == types[i])
            return true;
    return text_is(section->name, ".interp");
}

/* The tables that follow the headers. Notes that share a program header count as one. */
typedef struct {
    const Elf64_Phdr *home;
    Interval items[MAX_TABLES];
    size_t count;
    uint64_t end; /* where the next thing starts */
} Row;

static bool splits_a_segment(const LinkedFile *file, uint64_t offset) {
    for_each_item (segment, &file->segments)
        if (segment->p_type != PT_LOAD && segment->p_offset < offset && offset < segment_offsets(segment).end)
            return true;
    return false;
}

static Row row_of_tables(const LinkedFile *file) {
    Interval headers = program_headers_offsets(file);
    Row row = {0};
    for_each_item (segment, &file->segments)
        if (segment->p_type == PT_LOAD && interval_holds(segment_offsets(segment), headers.start))
            row.home = segment;
    row.end = row.home ? segment_offsets(row.home).end : 0;
    for_each_item (next, &file->occupants) {
        if (next->offsets.start < headers.end || next->offsets.start >= row.end)
            continue;
        if (!is_loader_table(next->section) || linked_file_segment_of(file, next->section) != row.home ||
            row.count == MAX_TABLES)
            row.end = next->offsets.start;
        else if (row.count && splits_a_segment(file, row.items[row.count - 1].end))
            row.items[row.count - 1].end = next->offsets.end;
        else
            row.items[row.count++] = next->offsets;
    }
    if (row.count && splits_a_segment(file, row.items[row.count - 1].end))
        row.end = row.items[--row.count].start;
    return row;
}

static uint64_t start_of(const Row *row, size_t index) {
    return index < row->count ? row->items[index].start : row->end;
}

static Relocated run_of(const Row *row, size_t first, size_t end, uint64_t shift) {
    if (first == end)
        return (Relocated){0};
    Interval offsets = {row->items[first].start, row->items[end - 1].end};
    uint64_t address = row->home->p_vaddr + (offsets.start - row->home->p_offset);
    return (Relocated){
        {address, address + interval_length(offsets)}, offsets, address + shift, offsets.start + shift};
}

/* Takes out as little as it can. Returns how many bytes are then free beyond `needed`, or UINT64_MAX. */
static uint64_t clear_up_to(const Row *row, uint64_t needed, Tables *tables) {
    if (needed <= start_of(row, 0))
        return 0;
    uint64_t shift = round_up(needed - start_of(row, 0), TABLE_ALIGNMENT), least = UINT64_MAX;
    for (size_t first = 0; first < row->count; first++) {
        uint64_t used = first ? row->items[first - 1].end + shift : needed;
        size_t end = first + 1;
        while (end < row->count && start_of(row, end) < used)
            end++;
        if (start_of(row, end) >= used && start_of(row, end) - used < least) {
            least = start_of(row, end) - used;
            *tables = (Tables){run_of(row, 0, first, shift), run_of(row, first, end, 0)};
        }
    }
    return least;
}

/* patchelf 0.14 has a need for each kind of file, and writes a broken one if that is not met. */
bool headers_make_room(const LinkedFile *file, size_t count, bool minds_patchelf, Tables *tables) {
    *tables = (Tables){0};
    if (count <= file->segments.count)
        return true;
    size_t notes = 0, dynamic_size = 0;
    for_each_item (section, &file->elf.sections) {
        notes += section->header.sh_type == SHT_NOTE;
        dynamic_size += section->header.sh_type == SHT_DYNAMIC ? section->place.length : 0;
    }
    bool is_fixed = file->elf.header.e_type == ET_EXEC;
    /* It adds headers here without looking, once the sections are out of order. */
    if (minds_patchelf && !is_fixed)
        count += 1 + notes;
    Row row = row_of_tables(file);
    uint64_t left_over = clear_up_to(&row, file->elf.header.e_phoff + count * sizeof(Elf64_Phdr), tables);
    /* It moves the dynamic section here if that fits, though nothing here can be written to. */
    return left_over < (minds_patchelf && is_fixed && dynamic_size ? dynamic_size : UINT64_MAX);
}
