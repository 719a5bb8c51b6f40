/* What each function costs once it is assembled. */
#ifndef TOOL_TOOLCHAIN_USAGE_H
#define TOOL_TOOLCHAIN_USAGE_H

#include "tool/binary/cubin_figures.h"

typedef enum {
    FIGURE_REGISTERS,
    FIGURE_SPILL_STORES, /* bytes, as are the next three */
    FIGURE_SPILL_LOADS,
    FIGURE_STACK,
    FIGURE_SHARED,
    FIGURE_INSTRUCTIONS,
    FIGURE_OCCUPANCY, /* percent */
    FIGURE_MAX_THREADS,
    FIGURE_COUNT
} Figure;

/* A device function has registers and instructions of its own only under -c. Otherwise they count toward
 * each kernel that reaches it. Only a kernel has shared memory, occupancy and a largest block. */
typedef struct {
    const char *name;
    bool is_kernel;
    uint16_t known;                 /* a bit for each Figure that it has */
    uint32_t figures[FIGURE_COUNT]; /* 0 where it has none */
    uint32_t declared_threads;      /* by its .reqntid or .maxntid, or 0 */
    uint32_t barriers;
} FunctionUsage;

/* Sorted by name, with each function once. */
typedef VECTOR(FunctionUsage) Usage;

/* `function` may be NULL. */
static inline bool usage_has(const FunctionUsage *function, Figure figure) {
    return function && function->known >> figure & 1;
}

static inline void usage_set(FunctionUsage *function, Figure figure, uint32_t value) {
    function->known |= (uint16_t)(1 << figure);
    function->figures[figure] = value;
}

static inline bool figure_is_worse(Figure figure, uint32_t value, uint32_t other) {
    return figure >= FIGURE_OCCUPANCY ? value < other : value > other;
}

static inline uint64_t spill_bytes(const FunctionUsage *function) {
    return (uint64_t)function->figures[FIGURE_SPILL_STORES] + function->figures[FIGURE_SPILL_LOADS];
}

/* Makes any list a Usage. A function that is listed twice keeps the worse of each figure. */
void usage_settle(Usage *usage);
/* NULL if the function is not there. */
FunctionUsage *usage_find(const Usage *usage, const char *name);
Usage usage_copy(Arena *arena, const Usage *usage);

/* What a cubin alone tells. A function with a stack may have any spills, so it has no figures for them. */
Usage usage_of_cubin(Arena *arena, const CubinFunctions *functions, Target architecture);
/* Whether `now` has lower occupancy than `before` would have with the same block. */
bool usage_lost_occupancy(const FunctionUsage *before, const FunctionUsage *now, Target architecture);
/* Gives each function of `list`, in any order, the figures that it lacks and `recorded` has. */
void usage_complete(Usage *list, const Usage *recorded);

#endif
