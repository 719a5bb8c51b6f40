/* Lowered PTX, as native.py lays it out. The machine shares no code with ptxrw. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first registers of every program, as in names.py. */
enum { SLOT_TID = 0, SLOT_NTID = 3, SLOT_CTAID = 6, SLOT_NCTAID = 9, SLOT_LANE = 12, SLOT_WARP, SLOT_LAUNCH };

/* The top bits of an address, as in names.py. Any other is global memory. */
enum { SPACE_SHIFT = 48, SPACE_VARIABLES = 0x70, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAM, SPACE_EFFECTS };

/* The low two bits of a mode are its rounding: to nearest, toward zero, down or up. */
enum { MODE_ROUNDING = 3, MODE_SATURATE = 4, MODE_FLUSH = 8, MODE_FLOAT = 16 };

typedef struct {
    uint64_t slot, mask, sign; /* `sign` is the top bit of a signed type, or 0 */
} Place;

typedef struct {
    uint64_t operation, bits, mode;
    Place result, a, b, c, d;
} Instruction;

typedef struct {
    const Instruction *code;
    const uint64_t *initial;
    size_t register_count;
    uint8_t *visited; /* for each instruction, whether the last launch ran it */
} Program;

static inline uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 31 ^ 1) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}
