/* Whole files in and out. Each call returns 0 or an errno value. */
#ifndef TOOL_SYSTEM_FILE_H
#define TOOL_SYSTEM_FILE_H

#include "base/arena.h"

#include <sys/stat.h>

/* The contents are followed by a NUL. "-" is standard input. EFBIG if there are more than `limit` bytes,
 * and ENODATA if the file's size changed meanwhile. */
int file_read(Arena *arena, const char *path, size_t limit, Text *contents);
/* ENODATA if the file ends sooner. */
int file_read_at(int descriptor, size_t offset, char *into, size_t length);
int file_write_pieces(int descriptor, const Text *pieces, size_t count);
/* Creates or truncates, so it is for private files. A user's file goes through tool/batch/transaction.h. */
int file_write(const char *path, Text contents);

/* Enough of a file's status to tell later whether it was replaced or written to. */
typedef struct {
    dev_t device;
    ino_t inode;
    off_t size;
    struct timespec modified;
} FileStamp;

FileStamp file_stamp(const struct stat *status);
bool file_stamp_fits(FileStamp stamp, const struct stat *status);

/* Fills the place of any standard stream that is closed, so that no file that is opened later takes it and
 * receives its text. Using such a stream still fails. */
void file_guard_standard_streams(void);

/* Whether it is "-", a pipe or a device, and so cannot be read a second time. */
bool file_is_stream(const char *path);

/* Like strerror, for what these calls return. */
const char *file_error_text(int error);
/* The path, or "<stdin>". */
const char *file_shown_name(const char *path);

/* Takes NULL too. */
bool path_is_standard_output(const char *path);
/* Whether both exist and are one regular file. */
bool paths_are_same_file(const char *a, const char *b);
const char *path_join(Arena *arena, const char *directory, const char *name);

#endif
