/* The block and cluster sizes with which each function of a module can run. */
#ifndef IR_LAUNCH_SIZES_H
#define IR_LAUNCH_SIZES_H

#include "step/options.h"
#include "tree/symbols.h"

/* The four components of %ntid, those of %cluster_nctaid, and %cluster_nctarank. */
typedef enum { EXTENT_BLOCK = 0, EXTENT_CLUSTER = 4, EXTENT_CLUSTER_BLOCKS = 8, EXTENT_COUNT } Extent;

typedef enum {
    SIZE_UNREACHED, /* no kernel calls the function */
    SIZE_KNOWN,     /* `cause` is one of the kernels that agree */
    SIZE_DISPUTED,  /* `cause` and `rival` are kernels that disagree */
    /* `cause` is a kernel that reaches the function. */
    SIZE_UNSTATED,
    SIZE_BEYOND_LIMITS,
    /* `cause` is the function or one on a path to it, and can be entered from elsewhere. */
    SIZE_VISIBLE,
    SIZE_SHARED,
    SIZE_WEAK,
    SIZE_ALIASED,
    SIZE_ADDRESS_TAKEN,
    SIZE_UNIFIED,
} SizeVerdict;

typedef struct {
    SizeVerdict verdict;
    uint32_t size;
    uint32_t cause, rival; /* indexes of symbols */
} LaunchSize;

/* Set the first four. The call graph is walked for an extent when a .func first asks for it. */
typedef struct {
    Arena *arena;
    const Module *module;
    const Symbols *symbols;
    const RewriteOptions *options;
    LaunchSize *by_symbol[EXTENT_COUNT];
} LaunchSizes;

/* `symbol` has a definition. */
LaunchSize launch_size(LaunchSizes *sizes, const Symbol *symbol, Extent extent);
/* The directive of a kernel that states it. */
Directive extent_directive(Extent extent);

#endif
