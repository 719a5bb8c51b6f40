/* --keep-arch and --add-arch. */
#ifndef TOOL_REPACK_ARCHITECTURES_H
#define TOOL_REPACK_ARCHITECTURES_H

#include "tool/repack/rebuild.h"
#include "tool/repack/repack.h"

/* Removes the cubins that no listed GPU would load. */
void architectures_prune(Repack *repack);
/* Once all stale code is settled: the cubins to add. Warns of a listed GPU that has nothing to run. */
Rebuilds architectures_plan_additions(Repack *repack);

#endif
