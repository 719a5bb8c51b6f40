#include "tool/system/temporary.h"

#include "tool/system/interrupt.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_FOLDERS = 8 };

typedef struct {
    TemporaryWork *work;
    const char *folder;
    void *context;
} Task;

const char *temporary_root(void) {
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void run_task(void *context) {
    const Task *task = context;
    task->work(task->folder, task->context);
}

int with_temporary_folder(Arena *arena, TemporaryWork *work, void *context) {
    char root[PATH_MAX];
    if (!realpath(temporary_root(), root))
        return errno;
    char *folder = arena_format(arena, "%s/ptxrw-XXXXXX", root);
    interrupt_hold();
    int error = mkdtemp(folder) ? 0 : errno;
    bool fitted = error || arena_try(arena, run_task, &(Task){work, folder, context});
    if (!error)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    interrupt_release();
    if (!fitted)
        arena_fail(arena);
    return error;
}
