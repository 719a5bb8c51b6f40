#include "memory.h"

#include <stdlib.h>

static Cell *find(const Memory *memory, uint64_t key) {
    size_t mask = memory->capacity - 1, index = scramble(key) & mask;
    while (memory->cells[index].written && memory->cells[index].key != key)
        index = (index + 1) & mask;
    return &memory->cells[index];
}

static void grow(Memory *memory) {
    Memory larger = {.capacity = memory->capacity ? 4 * memory->capacity : 256, .count = memory->count};
    larger.cells = calloc(larger.capacity, sizeof(Cell));
    if (!larger.cells)
        abort();
    for (size_t index = 0; index < memory->capacity; index++)
        if (memory->cells[index].written)
            *find(&larger, memory->cells[index].key) = memory->cells[index];
    free(memory->cells);
    *memory = larger;
}

static uint64_t mask_of(unsigned bytes) {
    return bytes < 8 ? (1ull << 8 * bytes) - 1 : UINT64_MAX;
}

void memory_store(Memory *memory, uint64_t address, unsigned bytes, uint64_t value) {
    unsigned offset = address & 7, room = 8 - offset;
    if (2 * memory->count >= memory->capacity)
        grow(memory);
    Cell *cell = find(memory, address >> 3);
    uint64_t mask = mask_of(bytes) << 8 * offset;
    memory->count += !cell->written;
    *cell = (Cell){address >> 3, (cell->value & ~mask) | (value << 8 * offset & mask), cell->written | mask};
    if (offset && bytes > room)
        memory_store(memory, address + room, bytes - room, value >> 8 * room);
}

uint64_t memory_load(const Memory *memory, uint64_t address, unsigned bytes, uint64_t blank) {
    unsigned offset = address & 7, room = 8 - offset;
    if (!memory->count)
        return blank;
    const Cell *cell = find(memory, address >> 3);
    uint64_t value = (cell->value >> 8 * offset) | (blank & ~(cell->written >> 8 * offset));
    if (!offset || bytes <= room)
        return value;
    uint64_t rest = memory_load(memory, address + room, bytes - room, blank >> 8 * room);
    return (value & mask_of(room)) | rest << 8 * room;
}

void memory_clear(Memory *memory) {
    free(memory->cells);
    *memory = (Memory){0};
}
