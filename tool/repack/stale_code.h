/* What must become of the compiled code in a container, now that some PTX has changed. */
#ifndef TOOL_REPACK_STALE_CODE_H
#define TOOL_REPACK_STALE_CODE_H

#include "base/names.h"
#include "tool/binary/container.h"
#include "tool/toolchain/recorded_options.h"

/* A module that the rewrite changed. */
typedef struct {
    Text text; /* no data if nothing will be written */
    Version version;
    Target target;
} ChangedModule;

/* What the rewrite changed, over all inputs, as separately compiled code would see it. */
typedef struct {
    bool changes_anything;
    bool changes_relocatable_code;
    bool changes_indirect_calls;
    NameTable functions; /* those with outside linkage that callers must now treat differently */
} Reach;

/* A cubin to assemble again. */
typedef struct {
    Entry *cubin;
    const Entry *source;
    RecordedOptions options;
    bool options_are_known; /* else nothing records them, and there may have been some */
    bool is_relocatable;
    bool header_holds_compatibility;
    Version release; /* as Cubin has it */
} Rebuild;

typedef VECTOR(Rebuild) Rebuilds;

typedef struct {
    Container *container;
    const ChangedModule *const *changed; /* for each entry; NULL if it is as it was */
    const Reach *reach;
    bool drop_stale;
} Staleness;

/* Lists the cubins to rebuild. Stale code that cannot be rebuilt is an error or, with drop_stale, gets an
 * empty replacement. */
Rebuilds stale_code_plan(Arena *arena, const Staleness *staleness, Diagnostics *diagnostics);
/* Treats a cubin that was listed as one that cannot be rebuilt after all. */
void stale_code_give_up(Arena *scratch, const Staleness *staleness, Entry *cubin, const char *reason,
                        Diagnostics *diagnostics);

#endif
