/* Assembling cubins again from their rewritten PTX. */
#ifndef DRIVER_CUBINS_H
#define DRIVER_CUBINS_H

#include "driver/stale_code.h"
#include "toolchain/ptxas.h"

/* Gives each cubin its replacement, in `arena`. False after an error or an interrupt. */
bool cubins_rebuild(Arena *arena, const Staleness *staleness, const Rebuilds *rebuilds, Ptxas *ptxas,
                    unsigned threads, Diagnostics *diagnostics);

#endif
