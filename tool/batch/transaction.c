#include "tool/batch/transaction.h"

#include "base/names.h"
#include "emit/writer.h"
#include "tool/batch/destinations.h"
#include "tool/system/file.h"
#include "tool/system/interrupt.h"
#include "tool/system/tree_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    const char *path; /* as it was given; NULL while the slot is empty */
    /* A regular file. */
    const char *destination, *staged, *backup;
    bool existed, backed_up;
    /* Anything else. */
    bool is_direct;
    Contents contents;
} Slot;

typedef struct Directory {
    const char *path;
    struct Directory *earlier;
} Directory;

struct Transaction {
    Slot *slots;
    size_t count;
    TransactionPlace place;
    TreeLock folders;
    bool borrows_contents, torn;
    pthread_mutex_t lock; /* over the rest */
    bool holds_interrupts;
    Directory *created;
};

Transaction *transaction_begin(Arena *arena, size_t slots, TransactionPlace place) {
    Transaction *transaction = ARENA_NEW(arena, Transaction);
    *transaction = (Transaction){.slots = ARENA_ARRAY(arena, Slot, slots),
                                 .count = slots,
                                 .place = place,
                                 .lock = PTHREAD_MUTEX_INITIALIZER};
    return transaction;
}

static bool succeeded(int error, const char *path, Diagnostics *diagnostics) {
    if (error == ENODATA)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "cannot write: an input changed while it was read; run again once it is complete");
    else if (error && path_is_standard_output(path))
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, NOWHERE, "cannot write to standard output: %s",
                 strerror(error));
    else if (error)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path), "cannot write: %s", strerror(error));
    return !error;
}

static void hold_interrupts(Transaction *transaction) {
    pthread_mutex_lock(&transaction->lock);
    if (!transaction->holds_interrupts)
        interrupt_hold();
    transaction->holds_interrupts = true;
    pthread_mutex_unlock(&transaction->lock);
}

static int create_parents(Transaction *transaction, Arena *arena, const char *path) {
    int error = 0;
    for (const char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        Directory *directory = ARENA_NEW(arena, Directory);
        directory->path = arena_string(arena, (Text){path, (size_t)(slash - path)});
        pthread_mutex_lock(&transaction->lock);
        if (mkdir(directory->path, ACCESSPERMS) == 0) {
            directory->earlier = transaction->created;
            transaction->created = directory;
        } else if (errno != EEXIST) {
            error = errno;
        }
        pthread_mutex_unlock(&transaction->lock);
    }
    return error;
}

static const char *destination_of(const Transaction *transaction, Arena *arena, const char *path) {
    return transaction->place.directory ? path : staging_resolve(arena, path);
}

static int stage_file(Transaction *transaction, Slot *slot, Arena *arena, const struct stat *existing,
                      const Contents *contents) {
    const struct stat *replaced = existing && S_ISREG(existing->st_mode) ? existing : NULL;
    slot->destination = destination_of(transaction, arena, slot->path);
    slot->existed = existing;
    hold_interrupts(transaction);
    int error = staging_write(arena, slot->destination, replaced, contents, &slot->staged);
    if (error == ENOENT && transaction->place.directory) {
        error = create_parents(transaction, arena, slot->destination);
        if (!error)
            error = staging_write(arena, slot->destination, replaced, contents, &slot->staged);
    }
    if (!error && existing)
        slot->backup = staging_backup_name(arena, slot->staged);
    return error;
}

static void keep_contents(const Transaction *transaction, Slot *slot, Arena *arena,
                          const Contents *contents) {
    slot->is_direct = true;
    slot->contents = *contents;
    if (transaction->borrows_contents)
        return;
    Text both[] = {
        emit_join(arena, &(TextPieces){.items = (Text *)contents->pieces, .count = contents->count}),
        extent_text(arena, contents->extent)};
    slot->contents = (Contents){.pieces = arena_copy(arena, both, sizeof both), .count = COUNT_OF(both)};
}

/* A rename would leave the descriptor on the old file. */
static bool names_a_descriptor(const char *path) {
    Text text = text_of(path);
    return text_is(text, "/dev/stderr") || text_starts_with(text, TEXT("/dev/fd/")) ||
           text_starts_with(text, TEXT("/proc/self/fd/"));
}

bool transaction_stage(Transaction *transaction, size_t slot, const char *path, const Contents *contents,
                       Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    Slot *filled = &transaction->slots[slot];
    transaction_drop(transaction, slot);
    const char *directory = transaction->place.directory;
    if (directory && destination_is_behind_link(directory, path, diagnostics))
        return false;
    filled->path = arena_string(arena, text_of(path));

    struct stat status = {0};
    int error = path_is_standard_output(path) || (directory ? lstat : stat)(path, &status) == 0 ? 0 : errno;
    if (error == ENOENT && *path)
        error = stage_file(transaction, filled, arena, NULL, contents);
    else if (S_ISLNK(status.st_mode) || (S_ISREG(status.st_mode) && !names_a_descriptor(path)))
        error = stage_file(transaction, filled, arena, &status, contents);
    else if (S_ISDIR(status.st_mode))
        error = EISDIR;
    else if (!error)
        keep_contents(transaction, filled, arena, contents);
    error = error ? error : extent_error(contents->extent);
    if (error)
        transaction_drop(transaction, slot);
    return succeeded(error, path, diagnostics);
}

void transaction_drop(Transaction *transaction, size_t slot) {
    Slot *dropped = &transaction->slots[slot];
    if (dropped->staged)
        unlink(dropped->staged);
    if (dropped->backed_up)
        unlink(dropped->backup);
    *dropped = (Slot){0};
}

static int write_directly(const Slot *slot) {
    if (path_is_standard_output(slot->path))
        return contents_write(STDOUT_FILENO, &slot->contents);
    int descriptor = open(slot->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = contents_write(descriptor, &slot->contents);
    return close(descriptor) != 0 && !error ? errno : error;
}

/* With a second link to the old file, the destination is never missing, whenever the process is killed. */
static int move_into_place(Slot *slot, bool may_be_undone) {
    if (interrupt_pending())
        return EINTR;
    slot->backed_up = slot->existed && may_be_undone && link(slot->destination, slot->backup) == 0;
    if (rename(slot->staged, slot->destination) != 0)
        return errno;
    slot->staged = NULL;
    return 0;
}

static void move_back(Slot *slot) {
    bool restored = slot->existed ? slot->backed_up && rename(slot->backup, slot->destination) == 0
                                  : unlink(slot->destination) == 0;
    if (restored)
        *slot = (Slot){0};
}

static void roll_back(Transaction *transaction, size_t failed, int error, Diagnostics *diagnostics) {
    for (size_t i = failed; i--;)
        if (transaction->slots[i].destination)
            move_back(&transaction->slots[i]);
    if (!interrupt_pending())
        succeeded(error, transaction->slots[failed].path, diagnostics);
    for (size_t i = 0; i < failed; i++) {
        if (!transaction->slots[i].destination)
            continue;
        transaction->torn = true;
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(transaction->slots[i].path),
                 "this file has its new contents and cannot be put back; run again to finish the others");
    }
}

bool transaction_is_torn(const Transaction *transaction) {
    return transaction->torn;
}

/* Without it, two batches into one folder could each leave some of the files. */
static bool claim_place(Transaction *transaction, Diagnostics *diagnostics) {
    const TransactionPlace *place = &transaction->place;
    if (!transaction->holds_interrupts) /* then nothing is staged */
        return true;
    const char *folder = destinations_root(diagnostics->arena, place->directory, place->originals);
    if (folder)
        tree_lock_take(diagnostics->arena, folder, &transaction->folders);
    return !place->originals || inputs_are_unchanged(place->originals, diagnostics);
}

bool transaction_commit(Transaction *transaction, Diagnostics *diagnostics) {
    /* What cannot be taken back goes first, while no file has changed. */
    for (size_t i = 0; i < transaction->count; i++) {
        const Slot *slot = &transaction->slots[i];
        if (interrupt_pending() ||
            (slot->is_direct && !succeeded(write_directly(slot), slot->path, diagnostics)))
            return false;
    }
    if (!claim_place(transaction, diagnostics))
        return false;
    for (size_t i = 0; i < transaction->count; i++) {
        Slot *slot = &transaction->slots[i];
        int error = slot->staged ? move_into_place(slot, i + 1 < transaction->count) : 0;
        if (error) {
            roll_back(transaction, i, error, diagnostics);
            return false;
        }
    }
    return true;
}

void transaction_end(Transaction *transaction) {
    for (size_t i = 0; i < transaction->count; i++)
        transaction_drop(transaction, i);
    tree_lock_release(&transaction->folders);
    /* Those that got a file are not empty, and stay. */
    for (; transaction->created; transaction->created = transaction->created->earlier)
        rmdir(transaction->created->path);
    if (transaction->holds_interrupts)
        interrupt_release();
    transaction->holds_interrupts = false;
}

void transaction_sweep(const Transaction *transaction, Arena *arena, const char *const *paths, size_t count) {
    Arena *scratch = arena_child(arena);
    NameTable swept = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = destination_of(transaction, scratch, paths[i]);
        Text directory = {path, (size_t)(basename(path) - path)};
        size_t known = names_count(&swept);
        if (names_intern(scratch, &swept, directory) > known)
            staging_sweep(directory.length ? arena_string(scratch, directory) : ".");
    }
    arena_release(scratch);
}

typedef struct {
    Transaction *transaction;
    const char *path;
    const Contents *contents;
    Diagnostics *diagnostics;
    bool written;
} WholeFile;

static void stage_and_commit(void *context) {
    WholeFile *file = context;
    file->written = transaction_stage(file->transaction, 0, file->path, file->contents, file->diagnostics) &&
                    transaction_commit(file->transaction, file->diagnostics);
}

bool write_contents(const char *path, const Contents *contents, Diagnostics *diagnostics) {
    WholeFile file = {transaction_begin(diagnostics->arena, 1, (TransactionPlace){0}), path, contents,
                      diagnostics, false};
    file.transaction->borrows_contents = true;
    bool fitted = arena_try(diagnostics->arena, stage_and_commit, &file);
    transaction_end(file.transaction);
    if (!fitted)
        arena_fail(diagnostics->arena);
    return file.written;
}
