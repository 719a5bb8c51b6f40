#include "tool/system/spool.h"

#include "tool/system/file.h"
#include "tool/system/interrupt.h"
#include "tool/system/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { KEPT_IN_MEMORY = 2 << 20 };

struct Spool {
    Store store;
    char *memory, *path;
    pthread_mutex_t lock; /* over the rest */
    size_t in_memory, in_file;
    int descriptor; /* -1 until it is needed */
};

static int read_back(Store *self, size_t offset, char *into, size_t length) {
    return self->error ? self->error : file_read_at(((Spool *)self)->descriptor, offset, into, length);
}

Spool *spool_new(Arena *arena) {
    Spool *spool = ARENA_NEW(arena, Spool);
    *spool = (Spool){.store.read = read_back,
                     .memory = arena_alloc(arena, KEPT_IN_MEMORY),
                     .path = arena_format(arena, "%s/ptxrw-XXXXXX", temporary_root()),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .descriptor = -1};
    return spool;
}

static int create_file(Spool *spool) {
    interrupt_hold();
    spool->descriptor = mkostemp(spool->path, O_CLOEXEC);
    int error = spool->descriptor < 0 || unlink(spool->path) != 0 ? errno : 0;
    interrupt_release();
    return error;
}

static Extent add_to_file(Spool *spool, Text bytes) {
    if (!spool->store.error && spool->descriptor < 0)
        spool->store.error = create_file(spool);
    if (!spool->store.error)
        spool->store.error = file_write_pieces(spool->descriptor, &bytes, 1);
    spool->in_file += bytes.length;
    return (Extent){.store = &spool->store, .offset = spool->in_file - bytes.length, .length = bytes.length};
}

static Extent add_to_memory(Spool *spool, Text bytes) {
    char *copy = memcpy(spool->memory + spool->in_memory, bytes.data, bytes.length);
    spool->in_memory += bytes.length;
    return extent_of((Text){copy, bytes.length});
}

Extent spool_add(Spool *spool, Text bytes) {
    pthread_mutex_lock(&spool->lock);
    bool fits = bytes.length <= KEPT_IN_MEMORY - spool->in_memory;
    Extent kept = fits ? add_to_memory(spool, bytes) : add_to_file(spool, bytes);
    pthread_mutex_unlock(&spool->lock);
    return kept;
}

int spool_error(const Spool *spool) {
    return spool->store.error;
}

void spool_close(Spool *spool) {
    if (spool->descriptor >= 0)
        close(spool->descriptor);
}
