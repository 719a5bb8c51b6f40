#include "tool/toolchain/locate.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_ptxrw(const char *path, const struct stat *file) {
    struct stat self;
    if (!stat("/proc/self/exe", &self) && self.st_dev == file->st_dev && self.st_ino == file->st_ino)
        return true;
    char real[PATH_MAX];
    return realpath(path, real) && (text_ends_with(text_of(real), TEXT("/ptxrw")) ||
                                    text_ends_with(text_of(real), TEXT("/ptxrw-ptxas")));
}

/* NULL if the file will do. */
static const char *objection_to(const char *path) {
    struct stat file;
    if (stat(path, &file) || access(path, X_OK))
        return strerror(errno);
    if (S_ISDIR(file.st_mode))
        return "it is a directory";
    return is_ptxrw(path, &file) ? "it is ptxrw's own stand-in" : NULL;
}

static const char *program_in(Arena *arena, Text folder, const char *name) {
    const char *path = arena_format(arena, "%.*s/%s", TEXT_ARG(folder), name);
    return objection_to(path) ? NULL : path;
}

const char *locate_program(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return objection_to(name) ? NULL : name;
    for (const char *rest = variable("PATH"); rest;) {
        Text folder = {rest, strcspn(rest, ":")};
        const char *path = program_in(arena, folder.length ? folder : TEXT("."), name);
        if (path)
            return path;
        rest = rest[folder.length] ? rest + folder.length + 1 : NULL;
    }
    return NULL;
}

static const char *locate_in_toolkit(Arena *arena, const char *name) {
    const char *path = locate_program(arena, name);
    const char *home = variable("CUDA_HOME");
    return path || !home ? path : program_in(arena, text_of(arena_format(arena, "%s/bin", home)), name);
}

const char *locate_ptxas(Arena *arena, const char *named, Diagnostics *diagnostics) {
    const char *wanted = named ? named : variable("PTXAS");
    const char *path = wanted ? locate_program(arena, wanted) : locate_in_toolkit(arena, "ptxas");
    if (path || !diagnostics)
        return path;
    if (wanted)
        diagnose(diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                 "cannot run '%s', which %s names: %s; give the path of NVIDIA's ptxas", wanted,
                 named ? "--ptxas" : "$PTXAS",
                 strchr(wanted, '/') ? objection_to(wanted) : "it is not on PATH");
    else
        diagnose(diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                 "found no ptxas on PATH or in $CUDA_HOME/bin; install the CUDA toolkit, or name its ptxas "
                 "with --ptxas or $PTXAS");
    return NULL;
}

const char *locate_beside(Arena *arena, const char *ptxas, const char *name) {
    char real[PATH_MAX];
    const char *path = NULL;
    if (realpath(ptxas, real))
        path = program_in(arena, (Text){real, (size_t)(strrchr(real, '/') - real)}, name);
    return path ? path : locate_in_toolkit(arena, name);
}
