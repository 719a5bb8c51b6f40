/* Bounds, and integers at any alignment. */
#ifndef TOOL_BINARY_BYTES_H
#define TOOL_BINARY_BYTES_H

#include "base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are read as little-endian structs");

static inline bool bytes_hold(Text bytes, uint64_t offset, uint64_t length) {
    return offset <= bytes.length && length <= bytes.length - offset;
}

/* False, leaving `part` alone, if it would pass the end. */
static inline bool bytes_part(Text bytes, uint64_t offset, uint64_t length, Text *part) {
    if (!bytes_hold(bytes, offset, length))
        return false;
    *part = (Text){bytes.data + offset, length};
    return true;
}

static inline bool bytes_load(Text bytes, uint64_t offset, void *record, size_t size) {
    if (!bytes_hold(bytes, offset, size))
        return false;
    memcpy(record, bytes.data + offset, size);
    return true;
}

/* The string at `offset` of a table. Empty if that is past the end. */
static inline Text bytes_string(Text table, uint64_t offset) {
    if (offset >= table.length)
        return TEXT("");
    return (Text){table.data + offset, strnlen(table.data + offset, table.length - offset)};
}

static inline bool bytes_include(Text bytes, Text part) {
    return bytes.length && memmem(bytes.data, bytes.length, part.data, part.length);
}

static inline size_t offset_in(Text whole, Text part) {
    return (size_t)(part.data - whole.data);
}

static inline size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

#endif
