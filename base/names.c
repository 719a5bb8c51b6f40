#include "base/names.h"

enum { FIRST_SLOT_COUNT = 32 };

static uint64_t load(const char *data, size_t size) {
    uint64_t word = 0;
    memcpy(&word, data, size);
    return word;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    __uint128_t product = (__uint128_t)(hash ^ word) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The last load overlaps the one before it, so no byte is read alone and none past the end. */
uint64_t text_hash(Text text) {
    const char *data = text.data;
    size_t length = text.length;
    uint64_t hash = length * 0xD6E8FEB86659FD93U;
    if (length >= 8) {
        for (size_t at = 0; at + 8 < length; at += 8)
            hash = mix(hash, load(data + at, 8));
        return mix(hash, load(data + length - 8, 8));
    }
    if (length >= 4)
        return mix(hash, load(data, 4) << 32 | load(data + length - 4, 4));
    if (length)
        return mix(hash, load(data, 1) << 16 | load(data + length / 2, 1) << 8 | load(data + length - 1, 1));
    return hash;
}

static NameSlot *find_slot(const NameTable *table, Text text, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        NameSlot *slot = &table->slots[at & table->slot_mask];
        if (!slot->id || (slot->hash == hash && text_equals(names_text(table, slot->id), text)))
            return slot;
    }
}

void names_reserve(Arena *arena, NameTable *table, size_t names) {
    size_t old_count = table->slots ? (size_t)table->slot_mask + 1 : 0;
    size_t count = FIRST_SLOT_COUNT;
    while (count / 2 < names)
        count *= 2;
    if (count <= old_count)
        return;
    if (count > UINT32_MAX)
        arena_fail(arena);
    NameSlot *slots = ARENA_ARRAY(arena, NameSlot, count);
    uint32_t mask = (uint32_t)count - 1;
    for (size_t i = 0; i < old_count; i++) {
        NameSlot slot = table->slots[i];
        if (!slot.id)
            continue;
        uint32_t at = slot.hash;
        while (slots[at & mask].id)
            at++;
        slots[at & mask] = slot;
    }
    table->slots = slots;
    table->slot_mask = mask;
}

NameId names_intern(Arena *arena, NameTable *table, Text text) {
    if (table->texts.count >= table->slot_mask / 2)
        names_reserve(arena, table, table->texts.count + 2);
    uint32_t hash = (uint32_t)text_hash(text);
    NameSlot *slot = find_slot(table, text, hash);
    if (!slot->id) {
        VECTOR_PUSH(arena, &table->texts, text);
        *slot = (NameSlot){hash, (NameId)table->texts.count};
    }
    return slot->id;
}

NameId names_intern_copy(Arena *arena, NameTable *table, Text text) {
    NameId id = names_find(table, text);
    return id ? id : names_intern(arena, table, (Text){arena_string(arena, text), text.length});
}

NameId names_find(const NameTable *table, Text text) {
    return table->slots ? find_slot(table, text, (uint32_t)text_hash(text))->id : NO_NAME;
}
