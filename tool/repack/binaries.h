/* Putting rewritten modules back into the fatbins, objects, archives and linked files that they came from. */
#ifndef TOOL_REPACK_BINARIES_H
#define TOOL_REPACK_BINARIES_H

#include "tool/batch/batch.h"
#include "tool/repack/binary_options.h"
#include "tool/system/extent.h"

typedef struct Binaries Binaries;

/* Before batch_run. NULL if no input is a container. Reports those of a kind that cannot be written.
 * If the options only choose among cubins, it takes the containers' modules out of the batch. */
Binaries *binaries_begin(Batch *batch, BinaryOptions options);

/* In the batch's visit, for every job, in a container or not, once job->changed is set. `output` is the
 * rewritten module, and may be NULL if nothing is written. Does nothing if `binaries` is NULL. */
void binaries_visit(Binaries *binaries, Job *job, const TextPieces *output);

typedef enum { BINARY_FAILED, BINARY_UNCHANGED, BINARY_CHANGED } BinaryOutcome;

/* After batch_run, for each input that has a container, one at a time. Diagnostics go to the batch's; it
 * fails without one if a module of the input did. Unless it fails, `bytes` is the whole file to write, in
 * `arena`. If `bytes` is NULL, it only looks for stale code, and does without ptxas if there is none. */
BinaryOutcome binaries_finish(Binaries *binaries, const Input *input, Arena *arena, Extent *bytes);

/* If it writes: once all is written. Does nothing if `binaries` is NULL. */
void binaries_end(Binaries *binaries);

#endif
