#include "tool/system/tree_lock.h"

#include "tool/system/interrupt.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* A folder can have only read locks, which do not exclude each other. So a run sets its own, looks for those
 * of others, and steps back if it finds one. These are the bytes that it locks. */
enum { HOLDS_THIS, WORKS_WITHIN };

static void set_mark(int folder, short type, off_t mark) {
    fcntl(folder, F_OFD_SETLK, &(struct flock){.l_type = type, .l_start = mark, .l_len = 1});
}

static bool is_marked(int folder, off_t mark) {
    struct flock other = {.l_type = F_WRLCK, .l_start = mark, .l_len = 1};
    return fcntl(folder, F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK;
}

static void set_marks(const TreeLock *lock, short type) {
    set_mark(lock->items[0], type, HOLDS_THIS);
    for_each_item (folder, lock)
        set_mark(*folder, type, WORKS_WITHIN);
}

static bool is_contested(const TreeLock *lock) {
    for_each_item (folder, lock)
        if (is_marked(*folder, folder == lock->items ? WORKS_WITHIN : HOLDS_THIS))
            return true;
    return false;
}

static void open_folders(Arena *arena, const char *folder, TreeLock *lock) {
    char *path = arena_string(arena, text_of(folder));
    for (char *slash = path + strlen(path); slash; slash = memrchr(path, '/', (size_t)(slash - path))) {
        *slash = '\0';
        VECTOR_RESERVE(arena, lock, 1);
        lock->items[lock->count++] = open(*path ? path : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
}

void tree_lock_take(Arena *arena, const char *folder, TreeLock *lock) {
    enum { LONGEST_PAUSE_MILLISECONDS = 23 };
    open_folders(arena, strcmp(folder, "/") ? folder : "", lock);
    for (unsigned attempt = 1; !interrupt_pending(); attempt++) {
        set_marks(lock, F_RDLCK);
        if (!is_contested(lock))
            return;
        set_marks(lock, F_UNLCK);
        poll(NULL, 0, 1 + (int)((unsigned)getpid() * attempt % LONGEST_PAUSE_MILLISECONDS));
    }
}

void tree_lock_release(TreeLock *lock) {
    for_each_item (folder, lock)
        if (*folder >= 0)
            close(*folder);
    lock->count = 0;
}
