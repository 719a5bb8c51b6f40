/* Getting ptxas's verdict and figures for a module at the least cost: from the cache where a kernel is as it
 * was, and on several cores where it is not. */
#ifndef TOOL_VERIFY_MEASURE_H
#define TOOL_VERIFY_MEASURE_H

#include "tool/verify/meter.h"
#include "tree/symbols.h"

/* The index-th of `count` shares, from 0. A count of 0 stands for the whole. */
typedef struct {
    uint32_t index, count;
} Share;

typedef struct {
    const Module *module; /* the text's, if it is at hand; or NULL */
    const Symbols *symbols;
    bool stays_whole;
    /* What is wanted. The result may hold more. Of a module that stays whole, share 0 is all. */
    const NameTable *kernels; /* or NULL for all */
    Share share;
} Selection;

/* As ptxas_assemble, but the cubin is there only if the request wants it. If the selection holds nothing, the
 * result is accepted and void. */
Assembly measure_module(Arena *arena, Meter *meter, const AssemblyRequest *request,
                        const Selection *selection);

#endif
