#include "tool/system/file.h"

#include "tool/system/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

enum { FIRST_STREAM_CAPACITY = 64 << 10 };

typedef struct {
    Arena *arena;
    int descriptor;
    size_t limit;
    Text contents;
    int error;
} Reading;

/* After a failed read or write. A parent may have left a shared pipe non-blocking. */
static bool should_retry(int descriptor, short readiness) {
    if (errno == EAGAIN)
        poll(&(struct pollfd){.fd = descriptor, .events = readiness}, 1, -1);
    else if (errno != EINTR)
        return false;
    return !interrupt_pending();
}

/* Reads until there are `enough` bytes or the file ends, and never past `capacity`. `bytes` has room
 * for a NUL after `enough`. */
static void fill(Reading *reading, char *bytes, size_t enough, size_t capacity) {
    size_t length = reading->contents.length;
    while (length < enough && !reading->error) {
        ssize_t count = read(reading->descriptor, bytes + length, capacity - length);
        if (count == 0)
            break;
        if (count > 0)
            length += (size_t)count;
        else if (!should_retry(reading->descriptor, POLLIN))
            reading->error = errno;
    }
    if (length <= enough)
        bytes[length] = '\0';
    reading->contents = (Text){bytes, length};
}

/* Asking for one byte more shows, in the same call, whether the file has grown. */
static void read_known_size(Reading *reading, size_t size) {
    if (size > reading->limit) {
        reading->error = EFBIG;
        return;
    }
    fill(reading, arena_alloc(reading->arena, size + 1), size, size + 1);
    if (!reading->error && reading->contents.length != size)
        reading->error = ENODATA;
}

static void read_stream(Reading *reading) {
    char *bytes = NULL;
    size_t capacity = 0;
    while (!reading->error && reading->contents.length + 1 >= capacity) {
        size_t grown = capacity ? capacity + capacity / 2 : FIRST_STREAM_CAPACITY;
        if (grown - 2 > reading->limit)
            grown = reading->limit + 2;
        bytes = arena_resize(reading->arena, bytes, capacity, grown);
        capacity = grown;
        fill(reading, bytes, capacity - 1, capacity - 1);
        if (reading->contents.length > reading->limit)
            reading->error = EFBIG;
    }
}

static void read_contents(void *context) {
    Reading *reading = context;
    struct stat status;
    if (fstat(reading->descriptor, &status) != 0)
        reading->error = errno;
    else if (S_ISREG(status.st_mode) && status.st_size > 0 &&
             (reading->descriptor != STDIN_FILENO || lseek(STDIN_FILENO, 0, SEEK_CUR) == 0))
        read_known_size(reading, (size_t)status.st_size);
    else
        read_stream(reading);
}

int file_read(Arena *arena, const char *path, size_t limit, Text *contents) {
    bool is_standard = !strcmp(path, "-");
    Reading reading = {.arena = arena,
                       .descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                       .limit = limit};
    if (reading.descriptor < 0)
        return errno;
    bool fitted = arena_try(arena, read_contents, &reading);
    if (!is_standard)
        close(reading.descriptor);
    if (!fitted)
        arena_fail(arena);
    if (!reading.error)
        *contents = reading.contents;
    return reading.error;
}

int file_read_at(int descriptor, size_t offset, char *into, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = pread(descriptor, into + done, length - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (!count || !should_retry(descriptor, POLLIN))
            return count ? errno : ENODATA;
    }
    return 0;
}

int file_write_pieces(int descriptor, const Text *pieces, size_t count) {
    size_t done = 0; /* bytes of pieces[0] */
    for (;;) {
        for (; count && done >= pieces->length; pieces++, count--)
            done -= pieces->length;
        if (!count)
            return 0;
        struct iovec vectors[IOV_MAX];
        size_t used = count < IOV_MAX ? count : IOV_MAX;
        size_t offered = 0;
        for (size_t i = 0; i < used; i++) {
            Text rest = i ? pieces[i] : text_after(pieces[i], done);
            vectors[i] = (struct iovec){(void *)rest.data, rest.length};
            offered += rest.length;
        }
        ssize_t written = writev(descriptor, vectors, (int)used);
        if (written < 0 && !should_retry(descriptor, POLLOUT))
            return errno;
        if (written >= 0 && (size_t)written < offered && interrupt_pending())
            return EINTR;
        if (written > 0)
            done += (size_t)written;
    }
}

int file_write(const char *path, Text contents) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0)
        return errno;
    int error = file_write_pieces(descriptor, &contents, 1);
    return close(descriptor) != 0 && !error ? errno : error;
}

FileStamp file_stamp(const struct stat *status) {
    return (FileStamp){status->st_dev, status->st_ino, status->st_size, status->st_mtim};
}

bool file_stamp_fits(FileStamp stamp, const struct stat *status) {
    return stamp.device == status->st_dev && stamp.inode == status->st_ino && stamp.size == status->st_size &&
           stamp.modified.tv_sec == status->st_mtim.tv_sec &&
           stamp.modified.tv_nsec == status->st_mtim.tv_nsec;
}

void file_guard_standard_streams(void) {
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT_OF(streams), 0);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].revents & POLLNVAL)
            open("/dev/null", streams[i].fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool file_is_stream(const char *path) {
    struct stat file;
    return !strcmp(path, "-") || (!stat(path, &file) && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

const char *file_error_text(int error) {
    return error == ENODATA ? "it changed while it was read; run again once it is complete" : strerror(error);
}

const char *file_shown_name(const char *path) {
    return strcmp(path, "-") ? path : "<stdin>";
}

bool path_is_standard_output(const char *path) {
    return path && (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"));
}

bool paths_are_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && S_ISREG(first.st_mode) && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *path_join(Arena *arena, const char *directory, const char *name) {
    return arena_format(arena, "%s%s%s", directory, *basename(directory) ? "/" : "", name);
}
