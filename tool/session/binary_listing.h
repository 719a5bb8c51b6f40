/* What info says of each binary: its entries, summed by kind and target. */
#ifndef TOOL_SESSION_BINARY_LISTING_H
#define TOOL_SESSION_BINARY_LISTING_H

#include "tool/batch/batch.h"
#include "tool/session/json.h"

/* To standard output. */
void binaries_print(Batch *batch);
json_t *binaries_describe(Arena *arena, const Batch *batch);

#endif
