/* A private folder that lasts as long as one piece of work. */
#ifndef TOOL_SYSTEM_TEMPORARY_H
#define TOOL_SYSTEM_TEMPORARY_H

#include "base/arena.h"

typedef void TemporaryWork(const char *folder, void *context);

/* Makes a folder below temporary_root, calls work with its absolute path, and removes it with all that
 * it holds, following no link. Interrupts are held meanwhile. A failed allocation in `arena` or a child
 * of it unwinds further once the folder is gone. Returns 0, or an errno value if work was not called. */
int with_temporary_folder(Arena *arena, TemporaryWork *work, void *context);

/* $TMPDIR, or /tmp. */
const char *temporary_root(void);

#endif
