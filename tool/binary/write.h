/* Writing a binary whose entries were replaced, removed or added to. */
#ifndef TOOL_BINARY_WRITE_H
#define TOOL_BINARY_WRITE_H

#include "tool/binary/container.h"

/* The new file, which has been read back and found to hold what it should. Its bytes stay where they are: in
 * the old file, in the replacements and in `arena`. False after an error. */
bool container_write(Arena *arena, const Container *container, Extent *bytes, Diagnostics *diagnostics);

#endif
