/* Writing an unlinked object whose fatbins changed size. Its sections keep their order and their bytes,
 * but for the symbols and relocations that point at a fatbin. libelf writes only to files. */
#ifndef TOOL_BINARY_OBJECT_WRITE_H
#define TOOL_BINARY_OBJECT_WRITE_H

#include "tool/binary/container.h"

/* Returns NULL, or what is wrong. */
const char *object_write(Arena *arena, const Container *container, const Member *member, Extent *bytes);

#endif
