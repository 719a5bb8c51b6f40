#include "tool/binary/linked_pointers.h"

#include "tool/binary/registration.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SECTION_RELR = 19,
    SECTION_ANDROID_REL = 0x60000001,
    SECTION_ANDROID_RELA = 0x60000002,
    SECTION_ANDROID_RELR = 0x6fffff00
};

static int by_place(const void *a, const void *b) {
    uint64_t first = ((const Pointer *)a)->place, second = ((const Pointer *)b)->place;
    return (first > second) - (first < second);
}

static Pointer *pointer_at(const Pointers *pointers, uint64_t place) {
    return pointers->count ? bsearch(&(Pointer){.place = place}, pointers->items, pointers->count,
                                     sizeof(Pointer), by_place)
                           : NULL;
}

static void add_records(Arena *arena, const ElfSection *section, Pointers *pointers) {
    Window window = {.extent = section->place};
    Registration record;
    for (size_t at = 0; registration_next(&window, &at, &record); at += sizeof record) {
        size_t field = at + offsetof(Registration, fatbin);
        VECTOR_PUSH(arena, pointers,
                    (Pointer){.place = section->header.sh_addr + field,
                              .offset = section->header.sh_offset + field,
                              .target = record.fatbin});
    }
}

/* With packed relocations, or none, the record itself holds the address. */
static void apply_relocations(const ElfSection *section, Pointers *pointers) {
    Window window = {.extent = section->place};
    Elf64_Rela relocation;
    for (size_t at = 0; window_read(&window, at, &relocation, sizeof relocation); at += sizeof relocation) {
        Pointer *pointer = pointer_at(pointers, relocation.r_offset);
        if (!pointer || ELF64_R_TYPE(relocation.r_info) == R_X86_64_NONE)
            continue;
        pointer->target =
            ELF64_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE ? (uint64_t)relocation.r_addend : 0;
        pointer->addend_offset = section->header.sh_offset + at + offsetof(Elf64_Rela, r_addend);
    }
}

Pointers pointers_of_registrations(Arena *arena, const LinkedFile *file) {
    Pointers pointers = {0};
    for_each_item (section, &file->elf.sections)
        if (holds_registrations(section) && linked_file_segment_of(file, section))
            add_records(arena, section, &pointers);
    if (pointers.count)
        qsort(pointers.items, pointers.count, sizeof(Pointer), by_place);
    for_each_item (section, &file->elf.sections)
        if (section->header.sh_type == SHT_RELA && section->header.sh_flags & SHF_ALLOC)
            apply_relocations(section, &pointers);
    return pointers;
}

typedef struct {
    const LinkedFile *file;
    const Pointers *registered;
    const Layout *layout;
    const NewFatbins *fatbins;
    const char *kind; /* of the first stray pointer, or NULL */
    uint64_t place;
} Search;

static void found(Search *search, const char *kind, uint64_t place) {
    if (!search->kind) {
        search->kind = kind;
        search->place = place;
    }
}

static bool is_relocated(const Search *search, uint64_t address) {
    return layout_run_at_address(search->layout, address);
}

/* Without a relocation, an address cannot be told from a number. Only the likely ones count. */
static bool leads_to_header(const Search *search, uint64_t address) {
    enum { HEADER_REACH = 32 };
    Interval addresses = search->layout->fatbins.addresses;
    const Move *move =
        interval_holds(addresses, address) ? fatbins_find(search->fatbins, address - addresses.start) : NULL;
    uint64_t inside = move ? address - addresses.start - move->old_start : HEADER_REACH;
    return inside < HEADER_REACH && inside % sizeof(uint64_t) == 0;
}

static void look_at_relocated(Search *search, uint64_t place, uint64_t target) {
    if (is_relocated(search, place) ||
        (is_relocated(search, target) && !pointer_at(search->registered, place)))
        found(search, "the pointer", place);
}

static void search_relocations(Search *search, Window *table) {
    Elf64_Rela relocation;
    for (size_t at = 0; window_read(table, at, &relocation, sizeof relocation); at += sizeof relocation) {
        bool is_relative = ELF64_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE;
        look_at_relocated(search, relocation.r_offset, is_relative ? (uint64_t)relocation.r_addend : 0);
    }
}

/* An even word is a place. An odd one has a bit for each of the 63 places that come next. */
static void search_packed_relocations(Search *search, Window *table) {
    Window file = {.extent = search->file->bytes};
    uint64_t word, next = 0, offset, target;
    for (size_t at = 0; window_read(table, at, &word, sizeof word); at += sizeof word) {
        bool is_bitmap = word & 1;
        uint64_t place = is_bitmap ? next : word;
        next = place + (is_bitmap ? 63 : 1) * sizeof word;
        for (uint64_t bits = is_bitmap ? word >> 1 : 1; bits; bits >>= 1, place += sizeof word)
            if (bits & 1 && linked_file_offset_of(search->file, place, sizeof target, &offset) &&
                window_read(&file, offset, &target, sizeof target))
                look_at_relocated(search, place, target);
    }
}

static void search_exports(Search *search, Window *table) {
    const ElfFile *elf = &search->file->elf;
    Elf64_Sym symbol;
    for (size_t at = 0; window_read(table, at, &symbol, sizeof symbol); at += sizeof symbol) {
        const ElfSection *home =
            symbol.st_shndx < elf->sections.count ? &elf->sections.items[symbol.st_shndx] : NULL;
        if (home && symbol.st_shndx && home->header.sh_size && section_has_addresses(home) &&
            is_relocated(search, home->header.sh_addr))
            found(search, "the exported symbol", symbol.st_value);
    }
}

static void search_words(Search *search, Window *data, uint64_t address) {
    uint64_t word;
    for (size_t at = -address % sizeof word; window_read(data, at, &word, sizeof word); at += sizeof word)
        if (leads_to_header(search, word) && !pointer_at(search->registered, address + at))
            found(search, "the pointer", address + at);
}

/* lea X(%rip), %reg */
enum { LOAD_ADDRESS = 0x8D, LOAD_PREFIX = 3, LOAD_LENGTH = LOAD_PREFIX + sizeof(int32_t) };

static bool loads_address(const Search *search, const unsigned char *code, uint64_t address) {
    if ((code[0] & 0xFB) != 0x48 || (code[2] & 0xC7) != 0x05)
        return false;
    int32_t operand;
    memcpy(&operand, code + LOAD_PREFIX, sizeof operand);
    uint64_t target = address + LOAD_LENGTH + (uint64_t)(int64_t)operand;
    return leads_to_header(search, target) ||
           (is_relocated(search, target) && !interval_holds(search->layout->fatbins.addresses, target));
}

static void search_loads(Search *search, Window *code, uint64_t address) {
    Text bytes;
    for (size_t at = 0; (bytes = window_from(code, at, LOAD_LENGTH)).length;
         at += bytes.length - LOAD_LENGTH + 1) {
        const char *end = bytes.data + bytes.length - LOAD_LENGTH + 2;
        for (const char *hit = bytes.data + 1; (hit = memchr(hit, LOAD_ADDRESS, (size_t)(end - hit)));
             hit++) {
            uint64_t place = address + at + (uint64_t)(hit - 1 - bytes.data);
            if (loads_address(search, (const unsigned char *)hit - 1, place))
                found(search, "the code", place);
        }
    }
}

enum { LONGEST_MOVE_PREFIX = 8 };

/* Of a ModRM byte and the addressing bytes that follow it. */
static size_t operand_length(const unsigned char *operand) {
    unsigned mode = operand[0] >> 6, base = operand[0] & 7;
    size_t has_index = mode != 3 && base == 4;
    bool is_absolute = !mode && (has_index ? operand[1] & 7 : base) == 5;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || is_absolute ? 4 : 0);
}

/* Whether the bytes before `constant` begin mov $X, %reg or movq $X, memory. */
static bool is_moved(const unsigned char *constant) {
    if ((constant[-1] & 0xF8) == 0xB8 && constant[-2] != 0x0F)
        return true;
    for (const unsigned char *start = constant - LONGEST_MOVE_PREFIX; start + 2 < constant; start++)
        if ((start[0] & 0xFC) == 0x48 && start[1] == 0xC7 && !(start[2] & 0x38) &&
            start + 2 + operand_length(start + 2) == constant)
            return true;
    return false;
}

/* Code at a fixed address holds a pointer as a constant. */
static void search_constants(Search *search, Window *code, uint64_t address) {
    uint32_t constant;
    for (size_t at = 0; window_read(code, at, &constant, sizeof constant); at++) {
        if (!leads_to_header(search, constant))
            continue;
        unsigned char bytes[LONGEST_MOVE_PREFIX + 1] = {0};
        size_t before = at < LONGEST_MOVE_PREFIX ? at : LONGEST_MOVE_PREFIX;
        extent_read(code->extent, at - before, bytes + LONGEST_MOVE_PREFIX - before, before + 1);
        if (is_moved(bytes + LONGEST_MOVE_PREFIX))
            found(search, "the code", address + at);
    }
}

static void search_contents(Search *search, const ElfSection *section, Window *window) {
    uint64_t address = section->header.sh_addr;
    bool is_fixed = search->file->elf.header.e_type == ET_EXEC,
         is_code = section->header.sh_flags & SHF_EXECINSTR;
    if (is_code)
        search_loads(search, window, address);
    if (is_code && is_fixed)
        search_constants(search, window, address);
    if (!is_code && is_fixed && !is_relocated(search, address))
        search_words(search, window, address);
}

/* False if it holds relocations in a form that is not read. */
static bool search_section(Search *search, const ElfSection *section) {
    Window window = {.extent = section->place};
    switch (section->header.sh_type) {
    case SHT_RELA:
        search_relocations(search, &window);
        return true;
    case SECTION_RELR:
    case SECTION_ANDROID_RELR:
        search_packed_relocations(search, &window);
        return true;
    case SHT_DYNSYM:
        search_exports(search, &window);
        return true;
    case SHT_PROGBITS:
        search_contents(search, section, &window);
        return true;
    default:
        return section->header.sh_type != SHT_REL && section->header.sh_type != SECTION_ANDROID_REL &&
               section->header.sh_type != SECTION_ANDROID_RELA;
    }
}

/* The first fatbin with any code that no registration leads to, or NULL. */
static const Move *match_registrations(Arena *arena, Search *search) {
    const NewFatbins *fatbins = search->fatbins;
    Interval addresses = search->layout->fatbins.addresses;
    bool *is_registered = ARENA_ARRAY(arena, bool, fatbins->moves.count);
    for_each_item (pointer, search->registered) {
        if (!is_relocated(search, pointer->target))
            continue;
        const Move *move = fatbins_find(fatbins, pointer->target - addresses.start);
        if (move && move->old_start == pointer->target - addresses.start)
            is_registered[move - fatbins->moves.items] = true;
        else
            found(search, "the pointer", pointer->place);
    }
    for (size_t i = 0; i < fatbins->moves.count; i++)
        if (!is_registered[i] && !fatbins->moves.items[i].held_nothing)
            return &fatbins->moves.items[i];
    return NULL;
}

const char *pointers_account(Arena *arena, const LinkedFile *file, const Pointers *registered,
                             const Layout *layout, const NewFatbins *fatbins) {
    static const char remedy[] = "build the file under 'ptxrw wrap'";
    Search search = {file, registered, layout, fatbins, NULL, 0};
    for_each_item (section, &file->elf.sections)
        if (section->header.sh_flags & SHF_ALLOC && !search_section(&search, section))
            return unknown_layout(arena, "its relocations are in a form that is not read");
    const Move *unregistered = match_registrations(arena, &search);
    if (search.kind)
        return arena_format(arena,
                            "%s at 0x%" PRIx64 " leads into the fatbins or a table that would move, and is "
                            "no registration that can follow them; %s",
                            search.kind, search.place, remedy);
    if (unregistered)
        return arena_format(arena,
                            "nothing registers the fatbin at 0x%" PRIx64
                            ", so a pointer that cannot be found may lead to it; %s",
                            layout->fatbins.addresses.start + unregistered->old_start, remedy);
    return NULL;
}
