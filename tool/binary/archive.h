/* Archives in the GNU form. Their indexes and tables of names count as members. Each call returns NULL, or
 * what is wrong. */
#ifndef TOOL_BINARY_ARCHIVE_H
#define TOOL_BINARY_ARCHIVE_H

#include "tool/binary/container.h"

/* Lists the container's members. */
const char *archive_read(Arena *arena, Container *container);
/* `contents` has the new bytes of each member. */
const char *archive_write(Arena *arena, const Container *container, const Extent *contents, Extent *bytes);

#endif
