/* A cubin that ptxas is to make. */
#ifndef TOOL_REPACK_REBUILD_H
#define TOOL_REPACK_REBUILD_H

#include "tool/binary/sources.h"
#include "tool/toolchain/recorded_options.h"

typedef struct {
    Entry *cubin; /* the one to replace; NULL to add one before its source */
    Target target;
    Sources sources;
    RecordedOptions options;
    bool options_are_known; /* else nothing records them, and there may have been some */
    bool is_relocatable;
    bool would_disagree;     /* as Stale has it, should it turn out so */
    Compression compression; /* of one that is added */
    Version release;         /* of the old cubin, or of one beside it; as Cubin has it */
} Rebuild;

typedef VECTOR(Rebuild) Rebuilds;

/* How `model` was assembled from `source`. `model` may be NULL. */
Rebuild rebuild_like(Arena *arena, const Cubin *model, const Entry *source);

#endif
