/* Proving where a cubin came from: the right module and options are those that give its code again. */
#ifndef TOOL_REPACK_PROVENANCE_H
#define TOOL_REPACK_PROVENANCE_H

#include "tool/repack/rebuild.h"
#include "tool/toolchain/ptxas.h"

/* With the options of `rebuild`. */
Assembly rebuild_assemble(Arena *arena, Ptxas *ptxas, const Rebuild *rebuild, Text ptx);

/* Whether its source or its options are in doubt, and this ptxas is to be asked. */
bool provenance_is_in_doubt(const Rebuild *rebuild, const Ptxas *ptxas);

typedef enum { PROOF_FOUND, PROOF_NONE, PROOF_BROKEN_OFF } Proof;

/* If it is found, `rebuild` is left with that one source and its options, in `arena`. If ptxas is out of
 * order, `failure` says how. */
Proof provenance_prove(Arena *arena, Ptxas *ptxas, Rebuild *rebuild, Assembly *failure);

/* For a cubin of which there is no proof. */
const char *provenance_explain(Arena *arena, const Rebuild *rebuild, const Ptxas *ptxas);

#endif
