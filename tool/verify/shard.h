/* Splitting a batch between machines. */
#ifndef TOOL_VERIFY_SHARD_H
#define TOOL_VERIFY_SHARD_H

#include "tool/batch/units.h"

/* For each unit, whether it belongs to shard `index`, from 0, of `count`. The shards are of about equal
 * size, and depend only on the units' sizes and names. */
bool *shard_select(Arena *arena, const Units *units, size_t index, size_t count);

#endif
