/* Memory in which every address can be used. It holds only the bytes that were written. */
#pragma once

#include "program.h"

typedef struct {
    uint64_t key, value, written; /* `written` is a mask of the value's bits, and 0 in a free cell */
} Cell;

typedef struct {
    Cell *cells;
    size_t capacity, count;
} Memory;

void memory_store(Memory *memory, uint64_t address, unsigned bytes, uint64_t value);
/* Bytes that were never written come from `blank`. */
uint64_t memory_load(const Memory *memory, uint64_t address, unsigned bytes, uint64_t blank);
void memory_clear(Memory *memory);

/* Each thread has its own local memory. */
static inline uint64_t own_address(uint64_t address, size_t thread) {
    return address >> SPACE_SHIFT == SPACE_LOCAL ? address ^ thread << 32 : address;
}
