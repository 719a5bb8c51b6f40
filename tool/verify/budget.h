/* Limits on registers and spills: fixed ones, and the figures of an earlier run. */
#ifndef TOOL_VERIFY_BUDGET_H
#define TOOL_VERIFY_BUDGET_H

#include "base/diagnostic.h"
#include "tool/toolchain/usage.h"
#include "tree/symbols.h"

#define NO_LIMIT UINT32_MAX

/* Set `path`, and leave the rest zero. */
typedef struct {
    const char *path;
    NameTable keys;
    VECTOR(Usage) usages; /* of key `id` at [id - 1] */
} Baseline;

/* Borrows the functions' names. */
void baseline_add(Arena *arena, Baseline *baseline, const char *module, Target architecture,
                  FunctionUsage function);
/* After the last baseline_add. */
void baseline_settle(Baseline *baseline);

typedef struct {
    uint32_t max_registers, max_spill;
    const Baseline *baseline; /* or NULL */
} Budget;

typedef struct {
    Arena *scratch;
    Module *module;
    const Symbols *symbols;
    Target architecture;
    const Usage *usage;
} Spending;

void budget_check(const Budget *budget, const Spending *spending, Diagnostics *diagnostics);

#endif
