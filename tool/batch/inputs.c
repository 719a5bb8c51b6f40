#include "tool/batch/inputs.h"

#include "api/pipeline.h"
#include "base/limits.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Inputs inputs;
    NameTable seen;
    DirectoryScope scope;
    bool mirrors;
    const struct stat *skipped; /* or NULL */
} Collector;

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
                   .stamp = file_stamp(status),
                   .mode = status->st_mode,
                   .is_stream = !S_ISREG(status->st_mode) || !strcmp(path, "-")};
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

static void add_directory(Collector *collector, const char *path) {
    collector->inputs.is_batch = true;
    FoundFiles found = directory_search(collector->arena, path, collector->scope, collector->skipped,
                                        collector->diagnostics);
    for_each_item (file, &found)
        add_file(collector, file->path, file->relative, &file->status);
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
                      DirectoryScope scope, Diagnostics *diagnostics) {
    struct stat skipped;
    Collector collector = {.arena = arena,
                           .diagnostics = diagnostics,
                           .inputs.is_batch = operands->count > 1,
                           .scope = scope,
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

bool inputs_are_unchanged(const Inputs *inputs, Diagnostics *diagnostics) {
    for_each_item (input, &inputs->files) {
        struct stat status;
        if (stat(input->path, &status) == 0 && file_stamp_fits(input->stamp, &status))
            continue;
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(input->name),
                 "something else changed this file since it was read; run again once that has finished");
        return false;
    }
    return true;
}
