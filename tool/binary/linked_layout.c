#include "tool/binary/linked_layout.h"

#include "tool/binary/bytes.h"

enum { INSERTION_ALIGNMENT = 64 };

/* The surroundings of the old section. */
typedef struct {
    const LinkedFile *file;
    const ElfSection *section;
    const Elf64_Phdr *host;
    bool has_tail;  /* other sections follow it in its segment */
    uint64_t limit; /* the first address that it cannot grow into */
} Site;

typedef struct {
    bool moves;  /* to a new segment past all others */
    bool splits; /* its segment in two, so that the file loses the pages between them */
    bool minds_patchelf;
} Way;

static const Way ways_by_preference[] = {
    {.splits = true, .minds_patchelf = true},
    {.minds_patchelf = true},
    {.moves = true, .splits = true, .minds_patchelf = true},
    {.moves = true, .minds_patchelf = true},
    {.moves = true},
};

static uint64_t lower(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t higher(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The first number from `start` on that leaves the same remainder as `model`. */
static uint64_t in_step_with(uint64_t model, uint64_t start, uint64_t power_of_two) {
    return start + (model - start) % power_of_two;
}

/* Of the first thing in the file from `offset` on, or else `offset`. */
static uint64_t next_offset_in_use(const Site *site, uint64_t offset) {
    uint64_t next = UINT64_MAX;
    for_each_item (occupant, &site->file->occupants)
        if (occupant->offsets.start >= offset)
            next = lower(next, occupant->offsets.start);
    for_each_item (segment, &site->file->segments)
        if (segment->p_offset >= offset && (segment->p_filesz || segment->p_type == PT_LOAD))
            next = lower(next, segment->p_offset);
    return next == UINT64_MAX ? offset : next;
}

static bool find_limit(Site *site, Interval addresses) {
    for_each_item (other, &site->file->elf.sections) {
        if (other == site->section || !section_has_addresses(other))
            continue;
        if (intervals_overlap(section_addresses(other), addresses))
            return false;
        if (interval_holds((Interval){addresses.end, segment_addresses(site->host).end},
                           other->header.sh_addr)) {
            site->has_tail = true;
            site->limit = lower(site->limit, other->header.sh_addr);
        }
    }
    for_each_item (segment, &site->file->segments)
        if (!site->has_tail && segment->p_type == PT_LOAD && segment > site->host)
            site->limit = lower(site->limit, segment->p_vaddr / PAGE * PAGE);
    return true;
}

static const char *survey(Site *site, Layout *layout) {
    const Relocated *old = &layout->fatbins;
    if (!site->host || site->host->p_filesz != site->host->p_memsz || !find_limit(site, old->addresses))
        return "its fatbins do not lie among the read-only data";
    uint64_t next = next_offset_in_use(site, old->offsets.end);
    uint64_t end = site->has_tail ? old->offsets.start + (site->limit - old->addresses.start) : next;
    layout->slot = (Interval){old->offsets.start, end};
    if (next < end || (!site->has_tail && next < segment_offsets(site->host).end))
        return "something that is no section follows its fatbins";
    for_each_item (segment, &site->file->segments) {
        bool is_inside =
            intervals_overlap(segment_offsets(segment), layout->slot) ||
            (segment->p_type != PT_TLS && intervals_overlap(segment_addresses(segment), old->addresses));
        if (segment != site->host && is_inside)
            return "its fatbins lie in more than one segment";
        /* Linux before 5.18 takes the table's offset for its address. */
        if (segment->p_type == PT_INTERP && site->file->elf.header.e_phoff > old->offsets.start)
            return "its program headers come after its fatbins";
    }
    return NULL;
}

/* Puts the tables and then the fatbins at the first place from here on. Returns the address of their end. */
static uint64_t place_at(const Site *site, Layout *layout, uint64_t address, uint64_t offset) {
    Relocated *tables = &layout->tables.taken, *fatbins = &layout->fatbins;
    tables->address =
        tables->offsets.end ? in_step_with(tables->addresses.start, address, TABLE_ALIGNMENT) : address;
    tables->offset = offset + (tables->address - address);
    fatbins->address =
        in_step_with(fatbins->addresses.start, tables->address + interval_length(tables->addresses),
                     higher(site->section->header.sh_addralign, TABLE_ALIGNMENT));
    fatbins->offset = offset + (fatbins->address - address);
    return fatbins->address + layout->size;
}

static void place_past_the_end(const Site *site, Layout *layout) {
    uint64_t address = 0, granule = site->file->granule;
    layout->insertion_point = layout->slot.end;
    for_each_item (segment, &site->file->segments) {
        if (segment->p_type != PT_LOAD)
            continue;
        address = segment_addresses(segment).end;
        layout->insertion_point = higher(layout->insertion_point, segment_offsets(segment).end);
    }
    uint64_t offset = layout_follow(layout, layout->insertion_point, true);
    address = round_up(address, granule) + offset % granule;
    layout->inserted_length =
        round_up(place_at(site, layout, address, offset) - address, INSERTION_ALIGNMENT);
}

const Relocated *layout_run_at_offset(const Layout *layout, uint64_t offset) {
    const Relocated *runs[] = {&layout->fatbins, &layout->tables.taken, &layout->tables.slid};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (interval_holds(runs[i]->offsets, offset))
            return runs[i];
    return NULL;
}

const Relocated *layout_run_at_address(const Layout *layout, uint64_t address) {
    if (interval_holds(layout->fatbins.addresses, address))
        return &layout->fatbins;
    if (interval_holds(layout->tables.taken.addresses, address))
        return &layout->tables.taken;
    return interval_holds(layout->tables.slid.addresses, address) ? &layout->tables.slid : NULL;
}

uint64_t layout_follow(const Layout *layout, uint64_t offset, bool is_loaded) {
    if (offset < layout->slot.end)
        return lower(offset, layout->slot.start + layout->slot_length);
    bool is_pushed = !is_loaded && offset >= layout->insertion_point;
    return offset - interval_length(layout->slot) + layout->slot_length +
           (is_pushed ? layout->inserted_length : 0);
}

static void add_load(Arena *arena, const Site *site, Layout *layout, Elf64_Phdr segment) {
    if (segment.p_align && (segment.p_vaddr - segment.p_offset) % segment.p_align)
        segment.p_align = site->file->granule;
    VECTOR_PUSH(arena, &layout->segments, segment);
}

static void add_part(Arena *arena, const Site *site, Layout *layout, Elf64_Phdr model, Interval addresses,
                     uint64_t offset) {
    model.p_vaddr = model.p_paddr = addresses.start;
    model.p_filesz = model.p_memsz = interval_length(addresses);
    model.p_offset = offset;
    if (model.p_memsz)
        add_load(arena, site, layout, model);
}

static void add_host(Arena *arena, const Site *site, Layout *layout, Way way) {
    const Elf64_Phdr *host = site->host;
    Interval whole = segment_addresses(host), head = whole;
    if (way.splits || !site->has_tail)
        head.end = way.moves ? layout->fatbins.addresses.start : layout->fatbins.address + layout->size;
    add_part(arena, site, layout, *host, head, host->p_offset);
    if (way.splits)
        add_part(arena, site, layout, *host, (Interval){site->limit, whole.end},
                 layout_follow(layout, layout->slot.end, true));
}

static Elf64_Phdr followed(const Layout *layout, Elf64_Phdr segment) {
    const Relocated *tables = layout_run_at_offset(layout, segment.p_offset);
    if (segment.p_type != PT_LOAD && segment.p_filesz && tables) {
        segment.p_vaddr = segment.p_paddr = tables->address + (segment.p_offset - tables->offsets.start);
        segment.p_offset += tables->offset - tables->offsets.start;
    } else {
        segment.p_offset = layout_follow(layout, segment.p_offset, true);
    }
    return segment;
}

static void list_segments(Arena *arena, const Site *site, Layout *layout, Way way) {
    const Elf64_Phdr *last_load = NULL;
    for_each_item (segment, &site->file->segments)
        last_load = segment->p_type == PT_LOAD ? segment : last_load;
    const Relocated *first = layout->tables.taken.offsets.end ? &layout->tables.taken : &layout->fatbins;
    for_each_item (segment, &site->file->segments) {
        if (segment == site->host)
            add_host(arena, site, layout, way);
        else if (segment->p_type == PT_LOAD)
            add_load(arena, site, layout, followed(layout, *segment));
        else
            VECTOR_PUSH(arena, &layout->segments, followed(layout, *segment));
        if (segment == last_load && way.moves)
            add_part(arena, site, layout,
                     (Elf64_Phdr){.p_type = PT_LOAD, .p_flags = PF_R, .p_align = site->file->granule},
                     (Interval){first->address, layout->fatbins.address + layout->size}, first->offset);
    }
    for_each_item (segment, &layout->segments)
        if (segment->p_type == PT_PHDR)
            segment->p_filesz = segment->p_memsz = layout->segments.count * sizeof *segment;
}

static bool try_way(const Site *site, Layout *layout, Way way) {
    const LinkedFile *file = site->file;
    uint64_t start = layout->fatbins.addresses.start, old_length = interval_length(layout->slot);
    bool is_cut = way.splits || !site->has_tail,
         loses_head = way.moves && is_cut && start == site->host->p_vaddr;
    if ((way.splits && !site->has_tail) ||
        !headers_make_room(file, file->segments.count + way.moves + way.splits - loses_head,
                           way.minds_patchelf, &layout->tables))
        return false;
    uint64_t end = way.moves ? start : place_at(site, layout, start, layout->slot.start);
    if ((!way.moves && end > site->limit) || (way.splits && site->limit - end < file->granule))
        return false;
    layout->slot_length = is_cut ? in_step_with(old_length, end - start, file->granule) : old_length;
    if (way.moves)
        place_past_the_end(site, layout);
    return true;
}

const char *layout_plan(Arena *arena, const LinkedFile *file, const ElfSection *section, size_t size,
                        Layout *layout) {
    Site site = {file, section, linked_file_segment_of(file, section), .limit = UINT64_MAX};
    uint64_t offset = section->header.sh_offset;
    *layout = (Layout){.fatbins = {.addresses = section_addresses(section),
                                   .offsets = {offset, offset + section->place.length}},
                       .size = size};
    const char *oddity = survey(&site, layout);
    for (size_t i = 0; !oddity && i < COUNT_OF(ways_by_preference); i++) {
        if (try_way(&site, layout, ways_by_preference[i])) {
            list_segments(arena, &site, layout, ways_by_preference[i]);
            return NULL;
        }
    }
    return unknown_layout(
        arena, oddity ? oddity
                      : "its fatbins need a new segment, and there is no room for another program header "
                        "(patchelf takes that room in a fixed-address executable, so run it last)");
}
