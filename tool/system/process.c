#include "tool/system/process.h"

#include "tool/system/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    /* What an interrupted program gets for its own cleaning up. */
    GRACE_SECONDS = 5,
    TICK_MILLISECONDS = 50,
    MAX_CAPTURED = 1 << 30,
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A time limit must reach the real program behind a wrapper script. Otherwise the child stays in this
 * process's group, where the terminal's job control finds it. */
static bool has_own_group(const ProcessRequest *request) {
    return request->time_limit > 0;
}

static int redirect(posix_spawn_file_actions_t *actions, const ProcessRequest *request, int capture) {
    int error = 0;
    if (request->captured & CAPTURE_STDOUT)
        error = posix_spawn_file_actions_adddup2(actions, capture, STDOUT_FILENO);
    if (!error && request->captured & CAPTURE_STDERR)
        error = posix_spawn_file_actions_adddup2(actions, capture, STDERR_FILENO);
    if (!error && request->input)
        error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, request->input, O_RDONLY, 0);
    return error;
}

static int start(const ProcessRequest *request, int capture, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (has_own_group(request) ? POSIX_SPAWN_SETPGROUP : 0));
    int error = redirect(&actions, request, capture);
    if (!error)
        error = posix_spawnp(child, request->arguments[0], &actions, &attributes,
                             (char *const *)request->arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static ProcessResult result_of(int status, bool timed_out) {
    if (interrupt_pending())
        return (ProcessResult){.end = PROCESS_INTERRUPTED, .code = interrupt_pending()};
    if (!WIFSIGNALED(status))
        return (ProcessResult){.end = PROCESS_EXITED, .code = WEXITSTATUS(status)};
    return (ProcessResult){.end = timed_out ? PROCESS_TIMED_OUT : PROCESS_SIGNALLED,
                           .code = WTERMSIG(status)};
}

static ProcessResult supervise(const ProcessRequest *request, pid_t child) {
    pid_t recipient = has_own_group(request) ? -child : child;
    double deadline = request->time_limit > 0 ? seconds_now() + request->time_limit : INFINITY;
    struct pollfd events[] = {{.fd = (int)syscall(SYS_pidfd_open, child, 0), .events = POLLIN},
                              {.fd = interrupt_descriptor(), .events = POLLIN}};
    bool killed = false;
    bool passed_on = false;
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
        if (interrupt_pending() && !passed_on) {
            kill(recipient, interrupt_pending());
            passed_on = true;
            deadline = seconds_now() + GRACE_SECONDS;
        }
        if (!killed && seconds_now() >= deadline)
            killed = kill(recipient, SIGKILL) == 0;
        double left = (deadline - seconds_now()) * 1000;
        poll(events, passed_on ? 1 : 2,
             left > 0 && left < TICK_MILLISECONDS ? (int)left + 1 : TICK_MILLISECONDS);
    }
    ProcessResult result =
        ended < 0 ? (ProcessResult){.end = PROCESS_NOT_STARTED, .code = errno} : result_of(status, killed);
    if (events[0].fd >= 0)
        close(events[0].fd);
    return result;
}

static ProcessResult run_held(const ProcessRequest *request, int capture) {
    if (interrupt_pending())
        return result_of(0, false);
    /* A parent that ignores SIGCHLD hands that on, and exit statuses would then be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    pid_t child;
    int error = start(request, capture, &child);
    return error ? (ProcessResult){.end = PROCESS_NOT_STARTED, .code = error} : supervise(request, child);
}

typedef struct {
    Arena *arena;
    int descriptor;
    Text text;
} Capture;

static void read_capture(void *context) {
    Capture *capture = context;
    off_t end = lseek(capture->descriptor, 0, SEEK_END);
    size_t size = end < 0 ? 0 : end < MAX_CAPTURED ? (size_t)end : MAX_CAPTURED;
    char *bytes = arena_alloc(capture->arena, size + 1);
    ssize_t length = pread(capture->descriptor, bytes, size, 0);
    capture->text = (Text){bytes, length < 0 ? 0 : (size_t)length};
    bytes[capture->text.length] = '\0';
}

/* Output goes to a file in memory, not a pipe, so nothing is allocated while the child lives. */
ProcessResult process_run(Arena *arena, const ProcessRequest *request) {
    Capture capture = {arena, request->captured ? memfd_create("output", MFD_CLOEXEC) : -1, TEXT("")};
    if (request->captured && capture.descriptor < 0)
        return (ProcessResult){PROCESS_NOT_STARTED, errno, capture.text};
    interrupt_hold();
    ProcessResult result = run_held(request, capture.descriptor);
    interrupt_release();
    if (request->captured) {
        bool fitted = arena_try(arena, read_capture, &capture);
        close(capture.descriptor);
        if (!fitted)
            arena_fail(arena);
    }
    result.output = capture.text;
    return result;
}

const char *process_describe_end(Arena *arena, const ProcessResult *result) {
    switch (result->end) {
    case PROCESS_EXITED:
        return arena_format(arena, "exited with status %d", result->code);
    case PROCESS_SIGNALLED:
        return arena_format(arena, "crashed (%s)", strsignal(result->code));
    case PROCESS_TIMED_OUT:
        return "timed out";
    case PROCESS_INTERRUPTED:
        return "was interrupted";
    default:
        return arena_format(arena, "cannot be run: %s", strerror(result->code));
    }
}
