/* Preloaded into ptxrw, it makes one call go wrong. FAULT is "CALL N ACTION": at the N-th call of read,
 * pread, writev, link, rename or allocate, it does one of these.
 *
 *     error CODE     fails with this errno
 *     errors CODE    fails from then on
 *     signal NUMBER  sends the process this signal, and goes on
 *     resize SIZE    of a read: changes the size of the file, and goes on
 *
 * It creates the file $FAULT_MARK when it acts. The standard streams are spared. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,*-reserved-identifier,cert-*) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static char chosen_call[16], action[16];
static int chosen_count, value;
static atomic_int count_so_far;

__attribute__((constructor)) static void read_fault(void) {
    const char *fault = getenv("FAULT");
    if (!fault || sscanf(fault, "%15s %d %15s %d", chosen_call, &chosen_count, action, &value) != 4)
        abort();
}

static void resize(int descriptor) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (truncate(path, value) != 0)
        abort();
}

static bool fails(const char *call, int descriptor) {
    if (strcmp(call, chosen_call) != 0 || (descriptor >= 0 && descriptor <= STDERR_FILENO))
        return false;
    int count = ++count_so_far;
    if (count < chosen_count || (count > chosen_count && strcmp(action, "errors") != 0))
        return false;
    const char *mark = getenv("FAULT_MARK");
    if (mark)
        mknod(mark, S_IFREG | DEFFILEMODE, 0);
    if (!strcmp(action, "signal"))
        raise(value);
    else if (!strcmp(action, "resize"))
        resize(descriptor);
    else
        return (errno = value);
    return false;
}

ssize_t read(int descriptor, void *bytes, size_t size) {
    return fails("read", descriptor) ? -1 : REAL(read)(descriptor, bytes, size);
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset) {
    return fails("pread", descriptor) ? -1 : REAL(pread)(descriptor, bytes, size, offset);
}

ssize_t writev(int descriptor, const struct iovec *vectors, int count) {
    return fails("writev", descriptor) ? -1 : REAL(writev)(descriptor, vectors, count);
}

int link(const char *from, const char *to) {
    return fails("link", -1) ? -1 : REAL(link)(from, to);
}

int rename(const char *from, const char *to) {
    return fails("rename", -1) ? -1 : REAL(rename)(from, to);
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    return fails("allocate", -1) ? MAP_FAILED
                                 : REAL(mmap)(address, size, protection, flags, descriptor, offset);
}

void *malloc(size_t size) {
    return fails("allocate", -1) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails("allocate", -1) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return fails("allocate", -1) ? NULL : __libc_realloc(memory, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,*-reserved-identifier,cert-*) */
