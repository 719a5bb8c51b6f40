/* Where a section of fatbins goes in a linked file, now that it has another size. */
#ifndef TOOL_BINARY_LINKED_LAYOUT_H
#define TOOL_BINARY_LINKED_LAYOUT_H

#include "tool/binary/linked_headers.h"

typedef struct {
    Relocated fatbins;
    size_t size;   /* the new one */
    Tables tables; /* those that were taken out go before the fatbins */

    /* The old section with the padding after it, and how many bytes stand there now. */
    Interval slot;
    uint64_t slot_length;
    /* If the fatbins are in a segment of their own: the old offset before which it is put, and its bytes with
     * their padding. */
    uint64_t insertion_point, inserted_length;

    Segments segments;
} Layout;

/* Returns NULL, or why there is none. */
const char *layout_plan(Arena *arena, const LinkedFile *file, const ElfSection *section, size_t size,
                        Layout *layout);

/* The run that held this old offset, or this old address; or NULL. */
const Relocated *layout_run_at_offset(const Layout *layout, uint64_t offset);
const Relocated *layout_run_at_address(const Layout *layout, uint64_t address);

/* The new offset of something that was not relocated. */
uint64_t layout_follow(const Layout *layout, uint64_t offset, bool is_loaded);

#endif
