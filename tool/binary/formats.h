/* The reader and writer of each format, for this folder alone. Each returns NULL, or what is wrong. */
#ifndef TOOL_BINARY_FORMATS_H
#define TOOL_BINARY_FORMATS_H

#include "tool/binary/container.h"

#define FATBIN_MAGIC "\x50\xED\x55\xBA"

/* Lists the container's members. */
const char *archive_read(Arena *arena, Container *container);
/* `contents` has the new bytes of each member. */
const char *archive_write(Arena *arena, const Container *container, const Text *contents, Text *bytes);

/* Each adds the bundles and entries of one member. */
const char *object_read(Arena *arena, Container *container, size_t member);
const char *cubin_read(Arena *arena, Container *container, size_t member);
const char *fatbins_read(Arena *arena, Container *container, Text bytes, Bundle place);

/* For Member.hidden_code, of a member that is no ELF file. */
const char *bitcode_hidden_code(Text bytes);

const char *object_write(Arena *arena, const Container *container, const Member *member, Text *bytes);

bool is_dump(Text start);
/* Lists members, bundles and entries. */
const char *dump_read(Arena *arena, Container *container);

/* Where a fatbin was, and is now, in its section or file. */
typedef struct {
    size_t old_start, old_end, new_start, new_end;
} Move;
typedef VECTOR(Move) Moves;

bool bundles_changed(const Container *container, IndexRange bundles);
/* `bytes` with the bundles that lie in it written anew, and the padding between them as it was. */
Text fatbins_write(Arena *arena, const Container *container, IndexRange bundles, Text bytes, Moves *moves);

/* Starts a bundle for the entries that follow. */
void container_add_bundle(Arena *arena, Container *container, Bundle bundle);
void container_add_entry(Arena *arena, Container *container, Entry entry);

#endif
