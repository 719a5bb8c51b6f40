/* ptxas, with its cache and the cores that it may use. Threads share it. */
#ifndef TOOL_VERIFY_METER_H
#define TOOL_VERIFY_METER_H

#include "tool/toolchain/ptxas.h"
#include "tool/verify/cache.h"

#include <semaphore.h>

typedef struct {
    Ptxas *ptxas;
    unsigned jobs;
    sem_t idle_cores;
    Cache *cache;    /* or NULL */
    Digest identity; /* of ptxas and ptxrw, if there is a cache */
} Meter;

/* With a cache, which may be NULL, ptxas must have been identified. */
Meter *meter_new(Arena *arena, Ptxas *ptxas, unsigned jobs, Cache *cache);

/* A digest of all that bears on the result, but the text. */
Digest meter_seed(Arena *scratch, const Meter *meter, const AssemblyRequest *request);

/* As arena_try, but it first waits for a core. Every run of ptxas is within one. */
bool meter_with_core(Meter *meter, Arena *arena, void (*work)(void *), void *context);
/* ptxas_assemble, on a core. */
Assembly meter_assemble(Arena *arena, Meter *meter, const AssemblyRequest *request);

#endif
