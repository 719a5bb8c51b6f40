/* One entry of a fatbin: its header, and its payload in and out of compression. */
#ifndef TOOL_BINARY_ENTRY_H
#define TOOL_BINARY_ENTRY_H

#include "base/limits.h"
#include "tool/binary/container.h"

/* The cap on what one entry decompresses to. */
enum { MAX_ENTRY_SIZE = MAX_MODULE_SIZE };

/* Reads the entry at the start of `bytes`. Returns NULL, or what is wrong with it. */
const char *entry_parse(Text bytes, Entry *entry);

/* Decompresses it. A NUL follows the contents, and PTX loses those that it ended in. Returns NULL, or
 * what is wrong. Safe on many threads. */
const char *entry_contents(Arena *arena, const Entry *entry, Text *contents);

/* Each gives an Entry.replacement, compressed as the entry was, with every other field kept. */
Text entry_with_ptx(Arena *arena, const Entry *entry, Text ptx, Version version, Target target);
/* `compatibility` is the cubin's .nv.compat if the header is to hold a copy of it, or else empty. */
Text entry_with_cubin(Arena *arena, const Entry *entry, Text cubin, Text compatibility);

#endif
