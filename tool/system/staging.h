/* Files that stand beside a destination until a rename puts them in its place.
 *
 * For NAME they are .NAME.ptxrw-PID.N, so that a later run can tell which a killed one left behind. N is
 * random, since runs in two containers may have one PID, and must not put each other's files in place. */
#ifndef TOOL_SYSTEM_STAGING_H
#define TOOL_SYSTEM_STAGING_H

#include "tool/system/extent.h"

#include <sys/stat.h>

#define STAGING_MARK ".ptxrw-"

/* What a file is to hold: the pieces, and then the extent. */
typedef struct {
    const Text *pieces;
    size_t count;
    Extent extent;
    mode_t mode; /* of a program or library, which it must have to be run; or 0 */
} Contents;

/* 0, or an errno value. */
int contents_write(int descriptor, const Contents *contents);

/* The path that remains once the last part is no symbolic link. It need not exist. */
const char *staging_resolve(Arena *arena, const char *path);

/* Writes a new file beside `destination`, with the owner and mode of `replaced` unless that is NULL. Returns
 * 0 and its path, or an errno value with nothing left behind. Interrupts must be held. */
int staging_write(Arena *arena, const char *destination, const struct stat *replaced,
                  const Contents *contents, const char **staged);
/* A name for the replaced file while it may still have to come back. */
const char *staging_backup_name(Arena *arena, const char *staged);

/* Removes the files of processes that have ended. Call it before this process stages any. */
void staging_sweep(const char *directory);

#endif
