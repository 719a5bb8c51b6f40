/* Keeps bytes until they are written: the first few megabytes in memory, and the rest in a file below
 * temporary_root that has no name. */
#ifndef TOOL_SYSTEM_SPOOL_H
#define TOOL_SYSTEM_SPOOL_H

#include "tool/system/extent.h"

typedef struct Spool Spool;

Spool *spool_new(Arena *arena);
/* Safe on many threads. A failure is left for spool_error, and for the result's extent_error. */
Extent spool_add(Spool *spool, Text bytes);
/* 0, or an errno value. */
int spool_error(const Spool *spool);
void spool_close(Spool *spool);

#endif
