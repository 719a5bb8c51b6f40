/* Making room for further program headers.
 *
 * GNU strip puts them right after the ELF header, wherever it finds them, so they must grow where they are.
 * The loader's tables follow them. A few of those are taken out, and those before slide up into the gap. */
#ifndef TOOL_BINARY_LINKED_HEADERS_H
#define TOOL_BINARY_LINKED_HEADERS_H

#include "tool/binary/linked_file.h"

/* A run of sections that gets another address. */
typedef struct {
    Interval addresses, offsets; /* the old ones */
    uint64_t address, offset;    /* the new ones */
} Relocated;

/* Both are empty if there is room already. */
typedef struct {
    Relocated slid;
    Relocated taken; /* for the caller to place, at the same remainder of TABLE_ALIGNMENT */
} Tables;

enum { TABLE_ALIGNMENT = 8 };

/* For `count` headers in all. False if there is no way, or with `minds_patchelf` none that it would survive.
 */
bool headers_make_room(const LinkedFile *file, size_t count, bool minds_patchelf, Tables *tables);

#endif
