/* Assembling cubins again from their rewritten PTX. */
#ifndef TOOL_REPACK_CUBINS_H
#define TOOL_REPACK_CUBINS_H

#include "tool/repack/stale_code.h"
#include "tool/toolchain/ptxas.h"

/* Gives each cubin its replacement, in `arena`. False after an error or an interrupt. */
bool cubins_rebuild(Arena *arena, const Staleness *staleness, const Rebuilds *rebuilds, Ptxas *ptxas,
                    unsigned threads, Diagnostics *diagnostics);

#endif
