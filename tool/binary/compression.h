/* An entry's payload in and out of zstd and LZ4. */
#ifndef TOOL_BINARY_COMPRESSION_H
#define TOOL_BINARY_COMPRESSION_H

#include "tool/binary/container.h"

/* Into entry->size bytes. False if that is not what it gives. */
bool decompress(Arena *arena, const Entry *entry, char *out);
/* By the method of `model`. Empty if the contents are more than that takes. */
Text compress_like(Arena *arena, const Entry *model, Text contents);

#endif
