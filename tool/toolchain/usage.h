/* What each function costs once it is assembled. */
#ifndef TOOL_TOOLCHAIN_USAGE_H
#define TOOL_TOOLCHAIN_USAGE_H

#include "base/vector.h"

/* All but `registers` are bytes. */
typedef enum { FIGURE_REGISTERS, FIGURE_SPILL_STORES, FIGURE_SPILL_LOADS, FIGURE_STACK, FIGURE_COUNT } Figure;

typedef struct {
    const char *name;
    bool is_kernel;
    /* A device function has registers of its own only under -c. Otherwise they count toward each kernel
     * that reaches it, and are 0 here. */
    uint32_t figures[FIGURE_COUNT];
} FunctionUsage;

/* Sorted by name, with each function once. */
typedef VECTOR(FunctionUsage) Usage;

/* Makes any list a Usage. A function that is listed twice keeps the worse of each figure. */
void usage_settle(Usage *usage);
/* NULL if the function is not there. */
FunctionUsage *usage_find(const Usage *usage, const char *name);
Usage usage_copy(Arena *arena, const Usage *usage);
/* Adds the registers of device functions, which -v leaves out. */
void usage_read_cubin(Arena *arena, Usage *usage, Text cubin);

static inline uint64_t spill_bytes(const FunctionUsage *function) {
    return (uint64_t)function->figures[FIGURE_SPILL_STORES] + function->figures[FIGURE_SPILL_LOADS];
}

#endif
