/* Listing what a binary holds. */
#ifndef TOOL_BINARY_READ_H
#define TOOL_BINARY_READ_H

#include "tool/binary/container.h"

/* Borrows `name` and what `bytes` lies in. NULL after a `binary` error, or a `system` one if it cannot be
 * read. */
Container *container_open(Arena *arena, const char *name, Extent bytes, Diagnostics *diagnostics);

static inline Container *container_read(Arena *arena, const char *name, Text bytes,
                                        Diagnostics *diagnostics) {
    return container_open(arena, name, extent_of(bytes), diagnostics);
}

/* Whether it is a binary with device code in any form, damaged or not. */
bool holds_device_code(Arena *scratch, Extent bytes);

/* Reports it if some read of the container's bytes has failed. */
bool container_is_unreadable(const Container *container, Diagnostics *diagnostics);

#endif
