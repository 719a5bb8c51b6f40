/* Splitting a batch between machines. */
#ifndef TOOL_VERIFY_SHARD_H
#define TOOL_VERIFY_SHARD_H

#include "tool/batch/units.h"
#include "tool/verify/measure.h"

/* Each has an item for each unit. */
typedef struct {
    bool *selected;
    Share *shares; /* of its kernels */
} ShardPlan;

/* The shards are of about equal size, and depend only on the units' sizes and names. */
ShardPlan shard_plan(Arena *arena, const Units *units, Share shard);

#endif
