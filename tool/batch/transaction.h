/* Writing files all or nothing. Each is staged beside its destination and moved there by rename. */
#ifndef TOOL_BATCH_TRANSACTION_H
#define TOOL_BATCH_TRANSACTION_H

#include "tool/batch/inputs.h"
#include "tool/system/staging.h"

typedef struct Transaction Transaction;

typedef struct {
    /* The folder that all files go below, or NULL. It is made if need be, and no symbolic link below it is
     * followed. */
    const char *directory;
    /* The files that are rewritten in place, or NULL. The commit fails if one has changed since it was
     * listed. */
    const Inputs *originals;
} TransactionPlace;

/* Has `slots` places for files. It must be ended, even after a failed allocation, and before any
 * arena that it was given is freed. Interrupts are held from the first staged file until then. */
Transaction *transaction_begin(Arena *arena, size_t slots, TransactionPlace place);

/* Stages a file. Threads may stage different slots at once. An existing file keeps its mode. A symbolic link
 * is replaced below a directory, and otherwise written through.
 * "-", a pipe or a device gets its bytes at the commit. What the slot needs until then comes from
 * diagnostics->arena. False after a diagnostic. */
bool transaction_stage(Transaction *transaction, size_t slot, const char *path, const Contents *contents,
                       Diagnostics *diagnostics);
void transaction_drop(Transaction *transaction, size_t slot);

/* Moves every staged file into place, or none, while no other run does so in the same folders. False after a
 * diagnostic or an interrupt. */
bool transaction_commit(Transaction *transaction, Diagnostics *diagnostics);
/* Whether a failed commit could not put back every file. It has named those. */
bool transaction_is_torn(const Transaction *transaction);
/* Removes whatever was not committed. */
void transaction_end(Transaction *transaction);

/* Removes what killed runs left beside these destinations. It reads their directories. */
void transaction_sweep(const Transaction *transaction, Arena *arena, const char *const *paths, size_t count);

/* A transaction of one file, which copies nothing. */
bool write_contents(const char *path, const Contents *contents, Diagnostics *diagnostics);

static inline bool write_whole_file(const char *path, const Text *pieces, size_t count,
                                    Diagnostics *diagnostics) {
    return write_contents(path, &(Contents){.pieces = pieces, .count = count}, diagnostics);
}

#endif
