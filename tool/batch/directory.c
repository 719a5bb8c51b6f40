#include "tool/batch/directory.h"

#include "tool/binary/read.h"
#include "tool/system/staging.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct {
    Arena *arena, *scratch;
    Diagnostics *diagnostics;
    DirectoryScope scope;
    const struct stat *skipped;
    const char *root;
    FoundFiles found;
    Strings passed_over; /* binaries with device code */
} Search;

void diagnose_unreadable(Diagnostics *diagnostics, const char *name, int error) {
    diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(name), "cannot read: %s", file_error_text(error));
}

static bool takes_binaries(const Search *search) {
    return search->scope == FIND_PTX_AND_BINARIES || search->scope == FIND_BINARIES;
}

static void take(Search *search, const char *path, const struct stat *status) {
    const char *below_root = path + strlen(search->root);
    VECTOR_PUSH(search->arena, &search->found, (FoundFile){path, below_root + (*below_root == '/'), *status});
}

/* An editor's lock on k.ptx is a link named .#k.ptx that leads nowhere. */
static bool is_module_name(Text name) {
    return text_ends_with(name, TEXT(".ptx")) && !text_starts_with(name, TEXT(".#"));
}

static bool is_skipped(const Search *search, const struct stat *status) {
    const struct stat *skipped = search->skipped;
    return skipped && status->st_dev == skipped->st_dev && status->st_ino == skipped->st_ino;
}

static void look_at_module(Search *search, const char *path, struct stat *status) {
    if (S_ISLNK(status->st_mode) && stat(path, status) != 0)
        diagnose_unreadable(search->diagnostics, path, errno);
    else if (S_ISREG(status->st_mode))
        take(search, path, status);
    else if (!S_ISDIR(status->st_mode))
        diagnose(search->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "not a regular file; give a pipe or a device as an input of its own");
}

static void look_at_other_file(Search *search, const char *path, const struct stat *status) {
    Extent bytes = {0};
    if (search->scope == FIND_PTX_ALONE || strstr(basename(path), STAGING_MARK))
        return;
    arena_reset(search->scratch);
    int error = extent_of_file(search->scratch, path, &bytes);
    bool holds_code = !error && holds_device_code(search->scratch, bytes);
    error = error ? error : extent_error(bytes);
    if (error && takes_binaries(search))
        diagnose_unreadable(search->diagnostics, path, error);
    else if (holds_code && takes_binaries(search))
        take(search, path, status);
    else if (holds_code)
        VECTOR_PUSH(search->arena, &search->passed_over, path);
}

/* What a link leads to below the root is found under its own name. A link to another directory could lead
 * anywhere, but half a library must not be left out in silence. */
static void look_at_link(Search *search, const char *path) {
    char target[PATH_MAX];
    char root[PATH_MAX];
    struct stat status;
    if (stat(path, &status) != 0 || is_skipped(search, &status) || !realpath(path, target) ||
        !realpath(search->root, root))
        return;
    Text there = text_of(path_join(search->arena, target, ""));
    Text here = text_of(path_join(search->arena, root, ""));
    if (text_starts_with(there, here) || text_starts_with(here, there))
        return;
    if (S_ISREG(status.st_mode))
        look_at_other_file(search, path, &status);
    else if (S_ISDIR(status.st_mode))
        diagnose_as(search->diagnostics, DIAGNOSTIC_USAGE, SEVERITY_WARNING, IN_FILE(path),
                    "this link to a directory is not followed; if it holds PTX, give it as an input too");
}

static void search_below(Search *search, const char *directory);

static void look_at(Search *search, const char *path) {
    struct stat status;
    bool is_module = search->scope != FIND_BINARIES && is_module_name(text_of(basename(path)));
    if (lstat(path, &status) != 0) {
        if (is_module || errno != ENOENT) /* a build may be removing its temporary files */
            diagnose_unreadable(search->diagnostics, path, errno);
    } else if (S_ISDIR(status.st_mode)) {
        if (!is_skipped(search, &status))
            search_below(search, path);
    } else if (is_module) {
        look_at_module(search, path, &status);
    } else if (S_ISLNK(status.st_mode)) {
        look_at_link(search, path);
    } else if (S_ISREG(status.st_mode)) {
        look_at_other_file(search, path, &status);
    }
}

typedef struct {
    Search *search;
    const char *directory;
    struct dirent **entries;
    int count;
} Listing;

static void look_at_entries(void *context) {
    const Listing *listing = context;
    for (int i = 0; i < listing->count; i++)
        look_at(listing->search,
                path_join(listing->search->arena, listing->directory, listing->entries[i]->d_name));
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int leads_down(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Not by fts, which in glibc crashes or loses its order when an allocation fails. */
static void search_below(Search *search, const char *directory) {
    Listing listing = {.search = search, .directory = directory};
    listing.count = scandir(directory, &listing.entries, leads_down, by_name);
    if (listing.count < 0)
        diagnose_unreadable(search->diagnostics, directory, errno);
    bool fitted = arena_try(search->arena, look_at_entries, &listing);
    for (int i = 0; i < listing.count; i++)
        free(listing.entries[i]);
    free(listing.entries);
    if (!fitted)
        arena_fail(search->arena);
}

static void warn_of_binaries(const Search *search) {
    size_t others = search->passed_over.count - 1;
    diagnose_as(search->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING,
                IN_FILE(search->passed_over.items[0]),
                "this file%s passed over; --binaries takes the binaries below a directory too",
                others ? arena_format(search->arena, " and %zu more hold device code, and are", others)
                       : " holds device code, and is");
}

FoundFiles directory_search(Arena *arena, const char *path, DirectoryScope scope, const struct stat *skipped,
                            Diagnostics *diagnostics) {
    static const char *const sought[] = {[FIND_PTX] = "*.ptx file",
                                         [FIND_PTX_ALONE] = "*.ptx file",
                                         [FIND_PTX_AND_BINARIES] = "*.ptx file or binary with device code",
                                         [FIND_BINARIES] = "binary with device code"};
    Text root = text_of(path);
    while (root.length > 1 && text_ends_with(root, TEXT("/")))
        root.length--;
    Search search = {
        arena, arena_child(arena), diagnostics, scope, skipped, .root = arena_string(arena, root)};
    size_t errors = diagnostics->errors;
    search_below(&search, search.root);
    arena_release(search.scratch);
    if (!search.found.count && diagnostics->errors == errors)
        diagnose(diagnostics, DIAGNOSTIC_USAGE, IN_FILE(path),
                 "no %s is below this directory; give files of other names one by one, or in a @LIST",
                 sought[scope]);
    if (search.passed_over.count)
        warn_of_binaries(&search);
    return search.found;
}
