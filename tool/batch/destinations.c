#include "tool/batch/destinations.h"

#include "base/names.h"
#include "tool/system/file.h"

#include <limits.h>
#include <stdlib.h>

static void plan_in_place(const Inputs *inputs, const char **paths, Diagnostics *diagnostics) {
    for_each_item (input, &inputs->files) {
        if (input->is_stream)
            diagnose(diagnostics, DIAGNOSTIC_USAGE, IN_FILE(input->name),
                     "--in-place needs a regular file; use -o, or standard output");
        *paths++ = input->path;
    }
}

/* Empty unless the file exists. `look` is stat or lstat. */
static Text identity_of(Arena *arena, const char *path, int (*look)(const char *, struct stat *)) {
    struct stat status;
    if (look(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        return (Text){0};
    return text_of(arena_format(arena, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

static NameId intern_identity(Arena *arena, NameTable *table, Text identity) {
    return identity.length ? names_intern(arena, table, identity) : NO_NAME;
}

/* An output may replace its own input, but not another one, nor the link by which that is named. */
static void protect_inputs(Arena *scratch, const Inputs *inputs, const char **paths,
                           Diagnostics *diagnostics) {
    NameTable identities = {0};
    struct {
        NameId file, name;
    } *ids = arena_zeroed(scratch, inputs->files.count, sizeof *ids);
    for (size_t i = 0; i < inputs->files.count; i++) {
        ids[i].file =
            intern_identity(scratch, &identities, identity_of(scratch, inputs->files.items[i].path, stat));
        ids[i].name =
            intern_identity(scratch, &identities, identity_of(scratch, inputs->files.items[i].path, lstat));
    }
    for (size_t i = 0; i < inputs->files.count; i++) {
        Text identity = identity_of(scratch, paths[i], lstat);
        NameId replaced = identity.length ? names_find(&identities, identity) : NO_NAME;
        if (replaced && replaced != ids[i].file && replaced != ids[i].name)
            diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                     "%s would be written to %s, which is another input; choose another -o",
                     inputs->files.items[i].name, paths[i]);
    }
}

static void plan_mirror(Arena *arena, const Inputs *inputs, const char *directory, const char **paths,
                        Diagnostics *diagnostics) {
    Arena *scratch = arena_child(arena);
    NameTable taken = {0};
    const Input **takers = ARENA_ARRAY(scratch, const Input *, inputs->files.count + 1);
    for (size_t i = 0; i < inputs->files.count; i++) {
        const Input *input = &inputs->files.items[i];
        paths[i] = path_join(arena, directory, input->relative);
        const Input **taker = &takers[names_intern(scratch, &taken, text_of(input->relative))];
        if (!strcmp(input->path, "-"))
            diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                     "standard input has no name to take below %s; give it alone, with -o FILE", directory);
        else if (*taker)
            diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                     "%s and %s would both be written to %s; give a directory above both, or use --in-place",
                     (*taker)->name, input->name, paths[i]);
        else
            *taker = input;
    }
    if (inputs->files.count > 1)
        protect_inputs(scratch, inputs, paths, diagnostics);
    arena_release(scratch);
}

Destinations destinations_plan(Arena *arena, const Inputs *inputs, const char *output, bool in_place,
                               Diagnostics *diagnostics) {
    const char **paths = ARENA_ARRAY(arena, const char *, inputs->files.count);
    size_t earlier_errors = diagnostics->errors;
    bool to_stream = !output || path_is_standard_output(output);
    struct stat status;
    bool exists = !to_stream && stat(output, &status) == 0;
    bool in_directory =
        !to_stream && (exists ? S_ISDIR(status.st_mode) : inputs->is_batch || !*basename(output));

    if (in_place)
        plan_in_place(inputs, paths, diagnostics);
    else if (in_directory)
        plan_mirror(arena, inputs, output, paths, diagnostics);
    else if (inputs->is_batch && to_stream)
        diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                 "several inputs, a directory or a @LIST need -o DIR or --in-place");
    else if (inputs->is_batch)
        diagnose(diagnostics, DIAGNOSTIC_USAGE, IN_FILE(output),
                 "not a directory; several inputs, a directory or a @LIST need -o DIR");
    else if (inputs->files.count)
        paths[0] = to_stream ? "-" : output;
    return (Destinations){diagnostics->errors == earlier_errors ? paths : NULL, in_directory};
}

bool destination_is_behind_link(const char *directory, const char *path, Diagnostics *diagnostics) {
    char folder[PATH_MAX];
    struct stat status;
    for (const char *slash = path + strlen(directory);
         (slash = strchr(slash + 1, '/')) && slash - path < PATH_MAX;) {
        *(char *)mempcpy(folder, path, (size_t)(slash - path)) = '\0';
        if (lstat(folder, &status) != 0 || !S_ISLNK(status.st_mode))
            continue;
        diagnose(diagnostics, DIAGNOSTIC_USAGE, IN_FILE(path),
                 "%s is a symbolic link, and nothing below -o DIR is written through one; remove it, or "
                 "choose another -o",
                 folder);
        return true;
    }
    return false;
}

const char *destinations_root(Arena *arena, const char *directory, const Inputs *originals) {
    char real[PATH_MAX];
    if (directory)
        return realpath(directory, real) ? arena_string(arena, text_of(real)) : NULL;
    char *root = NULL;
    for (size_t i = 0; originals && i < originals->files.count; i++) {
        if (!realpath(originals->files.items[i].path, real))
            continue;
        if (!root)
            root = arena_string(arena, text_of(real));
        while (!after_prefix(real, root) || real[strlen(root)] != '/')
            *strrchr(root, '/') = '\0';
    }
    return root && !*root ? "/" : root;
}
