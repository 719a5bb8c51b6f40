#include "tool/system/staging.h"

#include "tool/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#define BACKUP_SUFFIX ".old"

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 10000, KEPT_NAME_LENGTH = NAME_MAX - 40 };

int contents_write(int descriptor, const Contents *contents) {
    int error = file_write_pieces(descriptor, contents->pieces, contents->count);
    return error || !contents->extent.length ? error : extent_write(descriptor, contents->extent);
}

const char *staging_resolve(Arena *arena, const char *path) {
    char target[PATH_MAX];
    for (int links = 0; links < MAX_LINKS; links++) {
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        int directory_length = *target == '/' ? 0 : (int)(basename(path) - path);
        path = arena_format(arena, "%.*s%.*s", directory_length, path, (int)length, target);
    }
    return path;
}

/* Only a privileged user can give a file away, and some file systems have no modes. Neither stops a write. */
static void imitate(int descriptor, const struct stat *replaced) {
    if (fchown(descriptor, replaced->st_uid, replaced->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, replaced->st_gid) != 0)
        fchmod(descriptor, replaced->st_mode & ACCESSPERMS);
    else
        fchmod(descriptor, replaced->st_mode & ALLPERMS);
}

int staging_write(Arena *arena, const char *destination, const struct stat *replaced,
                  const Contents *contents, const char **staged) {
    const char *name = basename(destination);
    unsigned number = 0;
    if (getrandom(&number, sizeof number, 0) < 0)
        return errno;
    const char *path;
    int descriptor;
    for (int attempt = 1;; attempt++) {
        path = arena_format(arena, "%.*s.%.*s" STAGING_MARK "%d.%u", (int)(name - destination), destination,
                            KEPT_NAME_LENGTH, name, getpid(), number++);
        descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          replaced ? replaced->st_mode & ACCESSPERMS : DEFFILEMODE);
        if (descriptor >= 0)
            break;
        if (errno != EEXIST || attempt == MAX_ATTEMPTS)
            return errno;
    }
    int error = contents_write(descriptor, contents);
    if (replaced)
        imitate(descriptor, replaced);
    if (contents->mode)
        fchmod(descriptor, contents->mode);
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    else
        *staged = path;
    return error;
}

const char *staging_backup_name(Arena *arena, const char *staged) {
    return arena_format(arena, "%s" BACKUP_SUFFIX, staged);
}

/* The process that made a file of this name, or 0 if the name is not one of ours. */
static pid_t maker_of(const char *name) {
    static const char digits[] = "0123456789";
    const char *number = NULL;
    for (const char *at = name; *name == '.' && (at = strstr(at + 1, STAGING_MARK));)
        number = at + strlen(STAGING_MARK);
    size_t length = number ? strspn(number, digits) : 0;
    if (!length || length > 9)
        return 0;
    const char *rest = number + length;
    if (*rest == '.' && strspn(rest + 1, digits))
        rest += 1 + strspn(rest + 1, digits);
    return !*rest || !strcmp(rest, BACKUP_SUFFIX) ? (pid_t)strtol(number, NULL, 10) : 0;
}

void staging_sweep(const char *directory) {
    DIR *entries = opendir(directory);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        pid_t maker = maker_of(entry->d_name);
        if (maker && (maker == getpid() || (kill(maker, 0) != 0 && errno == ESRCH)))
            unlinkat(dirfd(entries), entry->d_name, 0);
    }
    closedir(entries);
}
