/* A folder of small entries by digest, which runs may share. Whatever goes wrong with it is a miss. */
#ifndef TOOL_VERIFY_CACHE_H
#define TOOL_VERIFY_CACHE_H

#include "base/diagnostic.h"
#include "tool/system/digest.h"

typedef struct Cache Cache;

/* Below $PTXRW_CACHE, $XDG_CACHE_HOME/ptxrw or ~/.cache/ptxrw. NULL, after a remark, if that cannot be had or
 * another user could write to it. */
Cache *cache_open(Arena *arena, Diagnostics *diagnostics);

/* Both are safe on many threads. */
bool cache_get(Arena *arena, const Cache *cache, Digest key, Text *value);
void cache_put(Arena *scratch, Cache *cache, Digest key, Text value);

#endif
