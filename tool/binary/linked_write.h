/* Writing a shared library or an executable whose fatbins changed size.
 *
 * They lie among the read-only data, and no host code or data may change its address. So fatbins that still
 * fit stay, and others go to a new segment past the last. Either way the old segment is split around the
 * pages that fall free, and the file loses those. The registrations are made to follow. */
#ifndef TOOL_BINARY_LINKED_WRITE_H
#define TOOL_BINARY_LINKED_WRITE_H

#include "tool/binary/container.h"

/* Returns NULL, or why the file cannot be rewritten. */
const char *linked_write(Arena *arena, const Container *container, const Member *member, Extent *bytes);

#endif
