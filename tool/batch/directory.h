/* DirectoryScope the inputs below a directory. */
#ifndef TOOL_BATCH_DIRECTORY_H
#define TOOL_BATCH_DIRECTORY_H

#include "base/diagnostic.h"
#include "tool/system/file.h"

/* What a directory stands for. */
typedef enum {
    FIND_PTX,       /* *.ptx; binaries with device code draw a warning */
    FIND_PTX_ALONE, /* for a command that takes no binaries */
    FIND_PTX_AND_BINARIES,
    FIND_BINARIES,
} DirectoryScope;

typedef struct {
    const char *path, *relative;
    struct stat status;
} FoundFile;

typedef VECTOR(FoundFile) FoundFiles;

/* In the order of their names. To find none is an error. The directory `skipped` (or NULL) is not entered. */
FoundFiles directory_search(Arena *arena, const char *path, DirectoryScope scope, const struct stat *skipped,
                            Diagnostics *diagnostics);

/* `error` is what a call of tool/system/file.h returned. */
void diagnose_unreadable(Diagnostics *diagnostics, const char *name, int error);

#endif
