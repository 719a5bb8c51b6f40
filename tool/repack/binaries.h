/* Putting rewritten modules back into the fatbins, objects and archives that they came from. */
#ifndef TOOL_REPACK_BINARIES_H
#define TOOL_REPACK_BINARIES_H

#include "tool/batch/batch.h"

typedef struct {
    bool writes; /* false for check and --diff, which take a file of any kind */
    bool drop_stale;
    const char *ptxas; /* the value of --ptxas, or NULL */
} BinaryOptions;

typedef struct Binaries Binaries;

/* Before batch_run. NULL if no input is a container. Reports those of a kind that cannot be written. */
Binaries *binaries_begin(Batch *batch, BinaryOptions options);

/* In the batch's visit, for every job, in a container or not, once job->changed is set. `output` is the
 * rewritten module, and may be NULL if nothing is written. Does nothing if `binaries` is NULL. */
void binaries_visit(Binaries *binaries, Job *job, const TextPieces *output);

typedef enum { BINARY_FAILED, BINARY_UNCHANGED, BINARY_CHANGED } BinaryOutcome;

/* After batch_run, for each input that has a container, one at a time. Diagnostics go to the batch's; it
 * fails without one if a module of the input did. Unless it fails, `bytes` is the whole file to write, in
 * `arena`. If `bytes` is NULL, it only looks for stale code, and needs no ptxas. */
BinaryOutcome binaries_finish(Binaries *binaries, const Input *input, Arena *arena, Text *bytes);

#endif
