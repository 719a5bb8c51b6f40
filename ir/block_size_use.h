/* Which functions would gain from a known block size. */
#ifndef IR_BLOCK_SIZE_USE_H
#define IR_BLOCK_SIZE_USE_H

#include "tree/symbols.h"

/* Each counts the functions that it calls directly or by way of others, too. */
typedef struct {
    bool reads;   /* it reads %ntid */
    bool divides; /* it has a div or rem whose divisor follows from %ntid and constants alone */
} BlockSizeUse;

/* One for each symbol, by Symbol.index. */
BlockSizeUse *block_size_uses(Arena *arena, Module *module, const Symbols *symbols);
/* The same for %nctaid. */
BlockSizeUse *grid_size_uses(Arena *arena, Module *module, const Symbols *symbols);

#endif
