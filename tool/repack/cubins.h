/* Assembling cubins from rewritten PTX, several at a time. */
#ifndef TOOL_REPACK_CUBINS_H
#define TOOL_REPACK_CUBINS_H

#include "tool/repack/rebuild.h"
#include "tool/repack/repack.h"
#include "tool/toolchain/ptxas.h"

/* Replaces or adds each cubin, or settles it as stale if its source cannot be proved. If nothing will be
 * written, only the proofs are sought. False after an error or an interrupt. */
bool cubins_build(Repack *repack, const Rebuilds *rebuilds, Ptxas *ptxas);

#endif
