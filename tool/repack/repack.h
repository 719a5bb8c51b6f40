/* What the steps share that put one binary together again. */
#ifndef TOOL_REPACK_REPACK_H
#define TOOL_REPACK_REPACK_H

#include "base/names.h"
#include "tool/batch/batch.h"
#include "tool/binary/container.h"
#include "tool/repack/binary_options.h"
#include "tool/system/spool.h"

/* A module that the rewrite changed. */
typedef struct {
    Extent entry; /* empty if nothing will be written */
    Target target;
} ChangedModule;

/* What the rewrite changed, as separately compiled code would see it. */
typedef struct {
    bool changes_anything;
    bool changes_relocatable_code;
    bool changes_indirect_calls;
    NameTable functions; /* those with outside linkage that callers must now treat differently */
} Reach;

typedef struct {
    Arena *arena;
    Batch *batch;
    Diagnostics *diagnostics;
    const BinaryOptions *options;
    Spool *spool; /* NULL if nothing will be written */
    Container *container;
    const ChangedModule *const *changed; /* for each entry; NULL if it is as it was */
    const Reach *reach;                  /* over all that is linked with it */
    CubinCounts counts;
} Repack;

static inline const ChangedModule *change_of(const Repack *repack, const Entry *module) {
    return repack->changed[module - repack->container->entries.items];
}

/* A module's target after the rewrite. */
static inline Target target_now(const Repack *repack, const Entry *module) {
    return change_of(repack, module) ? change_of(repack, module)->target : module->target;
}

static inline const Bundle *bundle_of(const Repack *repack, const Entry *entry) {
    return &repack->container->bundles.items[entry->bundle];
}

#endif
