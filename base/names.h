/* Interning: equal texts get the same small number, so they compare and index as integers. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/vector.h"

/* Numbers count up from 1, in order of first appearance. */
typedef uint32_t NameId;
enum { NO_NAME = 0 };

typedef struct {
    uint32_t hash;
    NameId id;
} NameSlot;

/* All zeros is empty. The table borrows the texts, which must outlive it. */
typedef struct {
    VECTOR(Text) texts; /* of name `id` at [id - 1] */
    NameSlot *slots;
    uint32_t slot_mask;
} NameTable;

uint64_t text_hash(Text text);
/* Makes room for that many in all, which saves sorting them in again as the table grows. */
void names_reserve(Arena *arena, NameTable *table, size_t names);
NameId names_intern(Arena *arena, NameTable *table, Text text);
/* Like names_intern, but a new name's text is copied into the arena, with a NUL after it. */
NameId names_intern_copy(Arena *arena, NameTable *table, Text text);
/* NO_NAME if the text was never interned. */
NameId names_find(const NameTable *table, Text text);

static inline size_t names_count(const NameTable *table) {
    return table->texts.count;
}

static inline Text names_text(const NameTable *table, NameId id) {
    return table->texts.items[id - 1];
}

#endif
