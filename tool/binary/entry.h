/* One entry of a fatbin: its header, and its payload in and out of compression. */
#ifndef TOOL_BINARY_ENTRY_H
#define TOOL_BINARY_ENTRY_H

#include "base/limits.h"
#include "tool/binary/container.h"
#include "tool/binary/cubin.h"

/* The cap on what one entry decompresses to. */
enum { MAX_ENTRY_SIZE = MAX_MODULE_SIZE };

/* Reads the header of the entry at the start of `bytes`. Returns NULL, or what is wrong with it. */
const char *entry_parse(Arena *arena, Extent bytes, Entry *entry);

/* Decompresses it. A NUL follows the contents, and PTX loses those that it ended in. Returns NULL, or
 * what is wrong. Safe on many threads. */
const char *entry_contents(Arena *arena, const Entry *entry, Text *contents);

/* Decompresses and inspects a cubin. Returns NULL, or what is wrong. */
const char *entry_cubin(Arena *arena, const Entry *entry, Cubin *cubin);

/* Whether it has only cubins, with nothing in them. nvcc adds such a fatbin to whatever it links. */
bool bundle_is_empty(Arena *arena, const Container *container, const Bundle *bundle);

/* The entry of a module that has lost its debug information, with these options for ptxas, which are as long
 * as its old ones. */
Entry entry_without_debugging(Arena *arena, const Entry *entry, Text recorded);

/* Each gives the bytes of an entry, compressed as `entry` was, with every other field kept. */
Text entry_with_ptx(Arena *arena, const Entry *entry, Text ptx, Version version, Target target);
Text entry_with_cubin(Arena *arena, const Entry *entry, Text bytes, const Cubin *cubin);
/* The same for a cubin that is added beside its source. */
Text entry_for_new_cubin(Arena *arena, const Entry *source, Target target, Compression compression,
                         Text bytes, const Cubin *cubin);

#endif
