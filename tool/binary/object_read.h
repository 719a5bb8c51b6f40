/* Finding the device code in a host's object, library or executable. */
#ifndef TOOL_BINARY_OBJECT_READ_H
#define TOOL_BINARY_OBJECT_READ_H

#include "tool/binary/container.h"

/* Adds the bundles and entries of one member. Returns NULL, or what is wrong. */
const char *object_read(Arena *arena, Arena *scratch, Container *container, size_t index);

/* For Member.hidden_code, of a member that is no ELF file. */
const char *bitcode_hidden_code(Extent bytes);

/* The bytes of the fatbins that it keeps as plain data, for host code to load by itself. */
size_t object_loose_fatbins(Arena *scratch, const Member *member);

#endif
