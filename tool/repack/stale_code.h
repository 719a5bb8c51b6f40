/* Which compiled code in a container is out of date, now that some PTX has changed. */
#ifndef TOOL_REPACK_STALE_CODE_H
#define TOOL_REPACK_STALE_CODE_H

#include "tool/repack/rebuild.h"
#include "tool/repack/repack.h"

/* Lists the cubins to rebuild, and settles the stale code that cannot be. */
Rebuilds stale_code_plan(Repack *repack);

#endif
