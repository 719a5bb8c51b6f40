/* What cuobjdump -ptx prints: for each entry a banner, its attributes and, for PTX, the module. */
#ifndef TOOL_BINARY_DUMP_H
#define TOOL_BINARY_DUMP_H

#include "tool/binary/container.h"

/* Lists members, bundles and entries. Returns NULL, or what is wrong. */
const char *dump_read(Arena *arena, Container *container);

#endif
