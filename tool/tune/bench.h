/* What every measurement of tune is given. Threads share it. */
#ifndef TOOL_TUNE_BENCH_H
#define TOOL_TUNE_BENCH_H

#include "tool/verify/assembler.h"

typedef struct {
    const Assembler *assembler;
    const RewriteOptions *options;
    Source *const *contracts; /* of -c */
    size_t contract_count;
} Bench;

/* The rules of -c, and then these, which are followed by a NUL. Only they can add to `diagnostics`. */
Contract *bench_contract(Arena *arena, const Bench *bench, Text rules, Diagnostics *diagnostics);

#endif
