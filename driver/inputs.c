#include "driver/inputs.h"

#include "api/pipeline.h"
#include "base/limits.h"
#include "system/file.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Inputs inputs;
    NameTable seen;
    bool mirrors;
    const struct stat *skipped; /* or NULL */
} Collector;

static void cannot_read(Collector *collector, const char *name, int error) {
    diagnose(collector->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(name), "cannot read: %s",
             file_error_text(error));
}

/* Each name of a file with hard links counts, since a rename replaces only one of them. */
static bool is_new(Collector *collector, const Input *input, const struct stat *status) {
    char resolved[PATH_MAX];
    const char *name = collector->mirrors ? input->relative : "";
    if (!collector->mirrors && status->st_nlink > 1 && realpath(input->path, resolved))
        name = resolved;
    const char *identity = arena_format(collector->arena, "%jx:%jx:%s", (uintmax_t)status->st_dev,
                                        (uintmax_t)status->st_ino, name);
    size_t known = names_count(&collector->seen);
    return names_intern(collector->arena, &collector->seen, text_of(identity)) > known;
}

static void add_file(Collector *collector, const char *path, const char *relative,
                     const struct stat *status) {
    Input input = {.path = path,
                   .name = file_shown_name(path),
                   .relative = relative,
                   .size = (size_t)status->st_size,
                   .is_stream = !S_ISREG(status->st_mode) || !strcmp(path, "-")};
    if (collector->inputs.is_batch && !is_new(collector, &input, status))
        return;
    int error = input.is_stream ? file_read(collector->arena, path, MAX_MODULE_SIZE, &input.contents) : 0;
    if (input.is_stream)
        input.size = input.contents.length;
    if (error == EFBIG)
        pipeline_refuse_size(input.name, collector->diagnostics);
    else if (error)
        cannot_read(collector, input.name, error);
    else
        VECTOR_PUSH(collector->arena, &collector->inputs.files, input);
}

typedef struct {
    Collector *collector;
    FTS *tree;
    size_t root_length;
    size_t found;
} Walk;

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* An editor's lock on k.ptx is a link named .#k.ptx that leads nowhere. */
static bool has_module_name(const FTSENT *entry) {
    Text name = text_of(entry->fts_name);
    return text_ends_with(name, TEXT(".ptx")) && !text_starts_with(name, TEXT(".#"));
}

static bool is_skipped(const Collector *collector, const FTSENT *entry) {
    const struct stat *skipped = collector->skipped;
    return skipped && entry->fts_level != FTS_ROOTLEVEL && entry->fts_statp->st_dev == skipped->st_dev &&
           entry->fts_statp->st_ino == skipped->st_ino;
}

static void add_found(Walk *walk, const FTSENT *entry) {
    Collector *collector = walk->collector;
    const char *path = arena_string(collector->arena, text_of(entry->fts_path));
    const char *below_root = path + walk->root_length;
    struct stat status = *entry->fts_statp;
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0)
        cannot_read(collector, path, errno);
    else if (S_ISDIR(status.st_mode))
        return;
    else if (!S_ISREG(status.st_mode))
        diagnose(collector->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "not a regular file; give a pipe or a device as an input of its own");
    else
        add_file(collector, path, below_root + strspn(below_root, "/"), &status);
    walk->found++;
}

static void walk_tree(void *context) {
    Walk *walk = context;
    for (FTSENT *entry; (errno = 0, entry = fts_read(walk->tree));) {
        int kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            cannot_read(walk->collector, entry->fts_path, entry->fts_errno);
            walk->found++;
        } else if (kind == FTS_D && is_skipped(walk->collector, entry)) {
            fts_set(walk->tree, entry, FTS_SKIP);
        } else if (!S_ISDIR(entry->fts_statp->st_mode) && has_module_name(entry)) {
            add_found(walk, entry);
        }
    }
    if (errno)
        cannot_read(walk->collector, NULL, errno);
}

static void add_directory(Collector *collector, const char *path) {
    Text root = text_of(path);
    while (root.length > 1 && text_ends_with(root, TEXT("/")))
        root.length--;
    char *roots[] = {arena_string(collector->arena, root), NULL};
    Walk walk = {.collector = collector,
                 .tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name),
                 .root_length = root.length};
    collector->inputs.is_batch = true;
    if (!walk.tree) {
        cannot_read(collector, path, errno);
        return;
    }
    bool fitted = arena_try(collector->arena, walk_tree, &walk);
    fts_close(walk.tree);
    if (!fitted)
        arena_fail(collector->arena);
    if (!walk.found)
        diagnose(
            collector->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(path),
            "no *.ptx file is below this directory; give files of other names one by one, or in a @LIST");
}

static void add_path(Collector *collector, const char *path) {
    struct stat status;
    if ((strcmp(path, "-") ? stat(path, &status) : fstat(STDIN_FILENO, &status)) != 0)
        cannot_read(collector, file_shown_name(path), errno);
    else if (S_ISDIR(status.st_mode) && strcmp(path, "-") != 0)
        add_directory(collector, path);
    else
        add_file(collector, path, path_last_part(path), &status);
}

/* Space around a path is dropped, unless the file is really named so. NULL for a blank line. */
static const char *listed_path(Arena *arena, Text line) {
    const char *exact = arena_string(arena, line);
    Text trimmed = text_after(line, strspn(exact, " \t"));
    while (trimmed.length && strchr(" \t", trimmed.data[trimmed.length - 1]))
        trimmed.length--;
    if (!trimmed.length)
        return NULL;
    if (trimmed.length != line.length && access(exact, F_OK) == 0)
        return exact;
    return text_is(trimmed, "-") ? "./-" : arena_string(arena, trimmed);
}

static void add_list(Collector *collector, const char *path) {
    collector->inputs.is_batch = true;
    Text bytes;
    int error = file_read(collector->arena, path, MAX_MODULE_SIZE, &bytes);
    if (error) {
        diagnose(collector->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(file_shown_name(path)),
                 "cannot read this list of inputs: %s", file_error_text(error));
        return;
    }
    const Source *list = source_new(collector->arena, file_shown_name(path), bytes);
    if (strlen(list->text) != list->size) {
        diagnose(collector->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(list->name),
                 "this list holds NUL bytes; save it as UTF-8, with one path on each line");
        return;
    }
    size_t listed = 0;
    for (const char *at = list->text; *(at += strspn(at, "\r\n"));) {
        Text line = {at, strcspn(at, "\r\n")};
        const char *entry = listed_path(collector->arena, line);
        if (entry) {
            add_path(collector, entry);
            listed++;
        }
        at += line.length;
    }
    if (!listed)
        diagnose(collector->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(list->name),
                 "this list names no input; put one path on each line");
}

Inputs inputs_collect(Arena *arena, const Strings *operands, const char *output_directory,
                      Diagnostics *diagnostics) {
    struct stat skipped;
    Collector collector = {.arena = arena,
                           .diagnostics = diagnostics,
                           .inputs.is_batch = operands->count > 1,
                           .mirrors = output_directory,
                           .skipped =
                               output_directory && stat(output_directory, &skipped) == 0 ? &skipped : NULL};
    if (!operands->count)
        add_path(&collector, "-");
    for_each_item (operand, operands) {
        if (**operand == '@')
            add_list(&collector, *operand + 1);
        else
            add_path(&collector, *operand);
    }
    return collector.inputs;
}
