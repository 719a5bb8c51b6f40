/* What a kernel does, itself or in anything that it can call, that bears on its launch bounds. */
#ifndef IR_KERNEL_TRAITS_H
#define IR_KERNEL_TRAITS_H

#include "tree/symbols.h"

typedef uint8_t Traits;
enum {
    TRAIT_READS_X = 1, /* %tid.x or %ntid.x; y and z are the next two bits */
    TRAIT_READS_ALL = 7,
    TRAIT_SETS_MAX_REGISTERS = 8,
    TRAIT_CALLS_OUTSIDE = 16, /* code that is not in the module, nor the driver's */
};

/* One for each symbol, by Symbol.index. An indirect call can reach any function whose address is taken. */
Traits *kernel_traits(Arena *arena, const Module *module, const Symbols *symbols);
/* Gives each symbol the bits of all that it can call. One more of `traits` stands for the indirect calls. */
void traits_spread(Arena *arena, const Symbols *symbols, Traits *traits, bool through_pointers);

#endif
