/* Fatbins, as they lie one after another in a file or a section. */
#ifndef TOOL_BINARY_FATBIN_H
#define TOOL_BINARY_FATBIN_H

#include "tool/binary/container.h"

/* Adds their bundles and entries. Returns NULL, or what is wrong. */
const char *fatbins_read(Arena *arena, Container *container, Extent bytes, Bundle place);

/* How many of these bytes are fatbins, wherever they lie among other data. */
size_t fatbins_among(Extent bytes);

/* Where a fatbin was, and is now, in its section or file. */
typedef struct {
    size_t old_start, old_end, new_start, new_end;
    bool held_nothing; /* as bundle_is_empty has it */
} Move;

typedef struct {
    Extent bytes;
    size_t old_length;
    VECTOR(Move) moves; /* for each fatbin */
} NewFatbins;

/* `bytes` with the bundles that lie in it written anew, and the padding between them as it was. */
NewFatbins fatbins_write(Arena *arena, const Container *container, IndexRange bundles, Extent bytes);

/* The fatbin that held the byte at `offset`, or NULL. */
const Move *fatbins_find(const NewFatbins *fatbins, uint64_t offset);
/* Makes an old offset the new one. False unless it is at an end of a fatbin, or of them all. */
bool fatbins_follow(const NewFatbins *fatbins, uint64_t *offset);

#endif
