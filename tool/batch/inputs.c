#include "tool/batch/inputs.h"

#include "api/pipeline.h"
#include "base/limits.h"
#include "tool/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Inputs inputs;
    NameTable seen;
    size_t files_met; /* new or not */
    bool mirrors;
    const struct stat *skipped; /* or NULL */
} Collector;

void diagnose_unreadable(Diagnostics *diagnostics, const char *name, int error) {
    diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(name), "cannot read: %s", file_error_text(error));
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
    collector->files_met++;
    if (collector->inputs.is_batch && !is_new(collector, &input, status))
        return;
    int error = input.is_stream ? file_read(collector->arena, path, MAX_MODULE_SIZE, &input.contents) : 0;
    if (input.is_stream)
        input.size = input.contents.length;
    if (error == EFBIG)
        pipeline_refuse_size(input.name, collector->diagnostics);
    else if (error)
        diagnose_unreadable(collector->diagnostics, input.name, error);
    else
        VECTOR_PUSH(collector->arena, &collector->inputs.files, input);
}

typedef struct {
    Collector *collector;
    const char *directory;
    size_t root_length; /* of the operand that it lies below */
    struct dirent **entries;
    int count;
} Listing;

static void add_below(Collector *collector, const char *directory, size_t root_length);

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* An editor's lock on k.ptx is a link named .#k.ptx that leads nowhere. */
static bool is_module_name(Text name) {
    return text_ends_with(name, TEXT(".ptx")) && !text_starts_with(name, TEXT(".#"));
}

static int may_lead_to_modules(const struct dirent *entry) {
    Text name = text_of(entry->d_name);
    bool may_be_directory = entry->d_type == DT_DIR || entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
    return is_module_name(name) || (may_be_directory && !text_is(name, ".") && !text_is(name, ".."));
}

static bool is_skipped(const Collector *collector, const struct stat *status) {
    const struct stat *skipped = collector->skipped;
    return skipped && status->st_dev == skipped->st_dev && status->st_ino == skipped->st_ino;
}

static void add_module(Collector *collector, const char *path, const char *relative, struct stat *status) {
    if (S_ISLNK(status->st_mode) && stat(path, status) != 0)
        diagnose_unreadable(collector->diagnostics, path, errno);
    else if (S_ISREG(status->st_mode))
        add_file(collector, path, relative, status);
    else if (!S_ISDIR(status->st_mode))
        diagnose(collector->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "not a regular file; give a pipe or a device as an input of its own");
}

/* Following one could lead anywhere, but half a library must not be left out in silence. */
static void warn_of_link(Collector *collector, const char *path, size_t root_length) {
    char target[PATH_MAX];
    char root[PATH_MAX];
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode) || is_skipped(collector, &status) ||
        !realpath(path, target) || !realpath(arena_string(collector->arena, (Text){path, root_length}), root))
        return;
    Text there = text_of(path_join(collector->arena, target, ""));
    Text here = text_of(path_join(collector->arena, root, ""));
    if (!text_starts_with(there, here) && !text_starts_with(here, there))
        diagnose_as(collector->diagnostics, DIAGNOSTIC_USAGE, SEVERITY_WARNING, IN_FILE(path),
                    "this link to a directory is not followed; if it holds PTX, give it as an input too");
}

static void add_entries(void *context) {
    const Listing *listing = context;
    Collector *collector = listing->collector;
    for (int i = 0; i < listing->count; i++) {
        const char *name = listing->entries[i]->d_name;
        const char *path = path_join(collector->arena, listing->directory, name);
        const char *below_root = path + listing->root_length;
        struct stat status;
        if (lstat(path, &status) != 0)
            diagnose_unreadable(collector->diagnostics, path, errno);
        else if (!S_ISDIR(status.st_mode) && is_module_name(text_of(name)))
            add_module(collector, path, below_root + (*below_root == '/'), &status);
        else if (S_ISDIR(status.st_mode) && !is_skipped(collector, &status))
            add_below(collector, path, listing->root_length);
        else if (S_ISLNK(status.st_mode))
            warn_of_link(collector, path, listing->root_length);
    }
}

/* Not by fts, which in glibc crashes or loses its order when an allocation fails. */
static void add_below(Collector *collector, const char *directory, size_t root_length) {
    Listing listing = {.collector = collector, .directory = directory, .root_length = root_length};
    listing.count = scandir(directory, &listing.entries, may_lead_to_modules, by_name);
    if (listing.count < 0)
        diagnose_unreadable(collector->diagnostics, directory, errno);
    bool fitted = arena_try(collector->arena, add_entries, &listing);
    for (int i = 0; i < listing.count; i++)
        free(listing.entries[i]);
    free(listing.entries);
    if (!fitted)
        arena_fail(collector->arena);
}

static void add_directory(Collector *collector, const char *path) {
    Text root = text_of(path);
    while (root.length > 1 && text_ends_with(root, TEXT("/")))
        root.length--;
    size_t files_met = collector->files_met, errors = collector->diagnostics->errors;
    collector->inputs.is_batch = true;
    add_below(collector, arena_string(collector->arena, root), root.length);
    if (collector->files_met == files_met && collector->diagnostics->errors == errors)
        diagnose(
            collector->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(path),
            "no *.ptx file is below this directory; give files of other names one by one, or in a @LIST");
}

static void add_path(Collector *collector, const char *path) {
    struct stat status;
    if ((strcmp(path, "-") ? stat(path, &status) : fstat(STDIN_FILENO, &status)) != 0)
        diagnose_unreadable(collector->diagnostics, file_shown_name(path), errno);
    else if (S_ISDIR(status.st_mode) && strcmp(path, "-") != 0)
        add_directory(collector, path);
    else
        add_file(collector, path, basename(path), &status);
}

/* Space around a path is dropped, unless the file is really named so. NULL for a blank line. */
static const char *listed_path(Arena *arena, Text line) {
    const char *exact = arena_string(arena, line);
    Text trimmed = text_trimmed(line);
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
        if (!(*operand)[**operand == '@'])
            diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                     "the input '%s' names no file; is a variable in the command empty?", *operand);
        else if (**operand == '@')
            add_list(&collector, *operand + 1);
        else
            add_path(&collector, *operand);
    }
    return collector.inputs;
}
