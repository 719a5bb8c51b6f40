/* An entry is the file figures/XX/KEY, which holds a digest of its key and value, and then the value. It is
 * written under another name and renamed. Each of the 256 folders drops its least recently used entries
 * when it passes its share of the size, so no run has to list them all. */
#include "tool/verify/cache.h"

#include "tool/system/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FOLDERS = 256,
    FOLDER_SIZE = (512 << 20) / FOLDERS,
    BLOCK_SIZE = 4096,
    TRIM_AFTER = FOLDER_SIZE / 16, /* bytes that one run writes to a folder */
    FRESH_SECONDS = 600,           /* a use this soon after the last is not recorded */
    KEY_LENGTH = 2 * sizeof(Digest),
};

struct Cache {
    const char *root;
    atomic_size_t written[FOLDERS];
};

static bool is_private(const struct stat *status) {
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static char *root_path(Arena *arena) {
    static const struct {
        const char *variable, *below;
    } places[] = {{"PTXRW_CACHE", ""}, {"XDG_CACHE_HOME", "/ptxrw"}, {"HOME", "/.cache/ptxrw"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *value = getenv(places[i].variable);
        if (value && (i ? *value == '/' : *value != '\0'))
            return arena_format(arena, "%s%s/figures", value, places[i].below);
    }
    return NULL;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

/* NULL if the folder will do. */
static const char *objection_to(char *root) {
    struct stat status;
    if (stat(root, &status))
        make_folders(root);
    if (stat(root, &status))
        return "it cannot be made";
    return S_ISDIR(status.st_mode) && is_private(&status) ? NULL
                                                          : "it is not a folder that only you can write to";
}

Cache *cache_open(Arena *arena, Diagnostics *diagnostics) {
    char *root = root_path(arena);
    const char *objection = root ? objection_to(root) : "$HOME is not set";
    if (objection) {
        diagnose(diagnostics, DIAGNOSTIC_REMARK, IN_FILE(root),
                 "the cache is not used, since %s; name a folder for it in $PTXRW_CACHE", objection);
        return NULL;
    }
    Cache *cache = ARENA_NEW(arena, Cache);
    cache->root = root;
    return cache;
}

static unsigned folder_number(Digest key) {
    return (unsigned)(key.low % FOLDERS);
}

static const char *folder_of(Arena *arena, const Cache *cache, Digest key) {
    return arena_format(arena, "%s/%02x", cache->root, folder_number(key));
}

static Digest seal_of(Digest key, Text value) {
    digest_add(&key, value);
    return key;
}

bool cache_get(Arena *arena, const Cache *cache, Digest key, Text *value) {
    const char *path = path_join(arena, folder_of(arena, cache, key), digest_name(key).text);
    struct stat status;
    Text entry;
    if (lstat(path, &status) || !S_ISREG(status.st_mode) || !is_private(&status) ||
        file_read(arena, path, FOLDER_SIZE, &entry) || entry.length < sizeof(Digest))
        return false;
    *value = text_after(entry, sizeof(Digest));
    Digest seal = seal_of(key, *value);
    if (memcmp(&seal, entry.data, sizeof seal) != 0)
        return false;
    if (time(NULL) - status.st_mtime > FRESH_SECONDS)
        utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
    return true;
}

typedef struct {
    const char *path;
    time_t used;
    size_t size;
} Listed;

typedef struct {
    Arena *arena;
    const char *path;
    DIR *stream;
    VECTOR(Listed) entries;
} Folder;

static size_t room_for(size_t size) {
    return (size / BLOCK_SIZE + 1) * BLOCK_SIZE;
}

/* Entries that a killed run left half written are among them. Files of other names are left alone. */
static void list_entries(void *context) {
    Folder *folder = context;
    for (const struct dirent *next; (next = readdir(folder->stream));) {
        struct stat status;
        if (strspn(next->d_name, "0123456789abcdef") == KEY_LENGTH &&
            !fstatat(dirfd(folder->stream), next->d_name, &status, AT_SYMLINK_NOFOLLOW))
            VECTOR_PUSH(folder->arena, &folder->entries,
                        (Listed){path_join(folder->arena, folder->path, next->d_name), status.st_mtime,
                                 room_for((size_t)status.st_size)});
    }
}

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Listed *)a)->used, second = ((const Listed *)b)->used;
    return (first < second) - (first > second);
}

static void trim(Arena *scratch, const char *path) {
    Folder folder = {.arena = scratch, .path = path, .stream = opendir(path)};
    if (!folder.stream)
        return;
    bool is_listed = arena_try(scratch, list_entries, &folder);
    closedir(folder.stream);
    if (!is_listed || !folder.entries.count)
        return;
    qsort(folder.entries.items, folder.entries.count, sizeof(Listed), newest_first);
    size_t size = 0;
    for_each_item (entry, &folder.entries)
        if ((size += entry->size) > FOLDER_SIZE)
            unlink(entry->path);
}

void cache_put(Arena *scratch, Cache *cache, Digest key, Text value) {
    size_t size = room_for(sizeof(Digest) + value.length);
    if (size > FOLDER_SIZE)
        return;
    const char *folder = folder_of(scratch, cache, key);
    const char *path = path_join(scratch, folder, digest_name(key).text);
    char *staged = arena_format(scratch, "%s.XXXXXX", path);
    mkdir(folder, S_IRWXU);
    int descriptor = mkostemp(staged, O_CLOEXEC);
    if (descriptor < 0)
        return;
    Digest seal = seal_of(key, value);
    int error = file_write_pieces(descriptor, (Text[]){{(const char *)&seal, sizeof seal}, value}, 2);
    if (close(descriptor) || error || rename(staged, path))
        unlink(staged);
    size_t earlier = atomic_fetch_add(&cache->written[folder_number(key)], size);
    if (!earlier || earlier / TRIM_AFTER != (earlier + size) / TRIM_AFTER)
        trim(scratch, folder);
}
