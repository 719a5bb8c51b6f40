#include "tool/binary/linked_check.h"

#include "tool/binary/registration.h"

static bool holds_patches(const ElfSection *section) {
    Elf64_Word type = section->header.sh_type;
    return type == SHT_RELA || type == SHT_DYNAMIC || type == SHT_SYMTAB || holds_registrations(section);
}

static bool section_is_kept(const LinkedFile *old, const LinkedFile *new, const Layout *layout,
                            size_t index) {
    const ElfSection *before = &old->elf.sections.items[index], *after = &new->elf.sections.items[index];
    const Elf64_Phdr *from = linked_file_segment_of(old, before), *to = linked_file_segment_of(new, after);
    if (from && !to)
        return false;
    if (from && interval_holds(layout->fatbins.offsets, before->header.sh_offset))
        return to->p_flags & PF_R || !(from->p_flags & PF_R);
    bool was_displaced = from && layout_run_at_offset(layout, before->header.sh_offset);
    if (!was_displaced &&
        (before->header.sh_addr != after->header.sh_addr || (from && from->p_flags != to->p_flags)))
        return false;
    return before->header.sh_size == after->header.sh_size &&
           (holds_patches(before) || extents_are_equal(before->place, after->place));
}

static bool pointer_follows(const LinkedFile *new, const Layout *layout, const NewFatbins *fatbins,
                            const Pointer *before, const Pointer *after) {
    if (!interval_holds(layout->fatbins.addresses, before->target))
        return after->target == before->target;
    const Move *move = fatbins_find(fatbins, before->target - layout->fatbins.addresses.start);
    uint64_t offset;
    return move && linked_file_offset_of(new, after->target, move->new_end - move->new_start, &offset) &&
           offset == layout->fatbins.offset + move->new_start;
}

bool linked_reads_back(Arena *arena, const LinkedFile *old, const Pointers *registered, const Layout *layout,
                       const NewFatbins *fatbins, Extent written) {
    LinkedFile new;
    if (linked_file_read(arena, written, &new) || new.elf.sections.count != old->elf.sections.count)
        return false;
    for (size_t i = 0; i < new.elf.sections.count; i++)
        if (!section_is_kept(old, &new, layout, i))
            return false;
    Pointers pointers = pointers_of_registrations(arena, &new);
    if (pointers.count != registered->count)
        return false;
    for (size_t i = 0; i < pointers.count; i++)
        if (!pointer_follows(&new, layout, fatbins, &registered->items[i], &pointers.items[i]))
            return false;
    return true;
}
