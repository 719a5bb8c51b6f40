/* The lowest header that would do for a module. */
#ifndef CHECK_GATES_REQUIREMENTS_H
#define CHECK_GATES_REQUIREMENTS_H

#include "tree/symbols.h"

typedef struct {
    const char *feature; /* "cp.async", "%clusterid", ".target sm_90"; NULL if nothing sets the bound */
    Span span;           /* of its first use */
} Reason;

typedef struct {
    /* The lowest version that the module's own target and its contents allow: what --set-version=min
     * writes. If `unknown` is set, it is the module's own. */
    Version version;
    Reason version_reason;
    /* The lowest target that the contents allow. If `unknown` is set, or no target has all that the
     * module uses, it is the module's own. */
    Target target;
    Reason target_reason;
    /* The first thing that the tables lack, which may need anything: an opcode, a version. */
    Reason unknown;
} Requirements;

/* The texts are in `arena`, or static. */
Requirements module_requirements(Arena *arena, Module *module, const Symbols *symbols);

#endif
