/* Running another program, from an argument list and never through a shell. Safe on many threads. */
#ifndef TOOL_SYSTEM_PROCESS_H
#define TOOL_SYSTEM_PROCESS_H

#include "base/arena.h"

enum { CAPTURE_STDOUT = 1, CAPTURE_STDERR = 2, CAPTURE_BOTH = 3 };

/* Only `arguments` must be set. */
typedef struct {
    const char *const *arguments; /* ends in NULL; a first one with no slash is looked for on PATH */
    const char *input;            /* a file for its standard input; NULL for this process's own */
    unsigned captured;            /* the streams that are not captured are this process's own */
    double time_limit;            /* in seconds; 0 for none */
} ProcessRequest;

typedef enum {
    PROCESS_EXITED,      /* `code` is the exit status */
    PROCESS_SIGNALLED,   /* `code` is the signal */
    PROCESS_TIMED_OUT,   /* it was killed, with all that it started */
    PROCESS_INTERRUPTED, /* this process got the signal `code`, and passed it on */
    PROCESS_NOT_STARTED, /* `code` is an errno value */
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;
    Text output; /* the captured streams as they were written, followed by a NUL */
} ProcessResult;

/* Returns once the program has ended. Interrupts are held meanwhile, so it is never left behind. */
ProcessResult process_run(Arena *arena, const ProcessRequest *request);

/* With no input, and both streams captured. */
static inline ProcessResult process_capture(Arena *arena, const char *const *arguments, double time_limit) {
    return process_run(arena, &(ProcessRequest){.arguments = arguments,
                                                .input = "/dev/null",
                                                .captured = CAPTURE_BOTH,
                                                .time_limit = time_limit});
}

static inline bool process_succeeded(const ProcessResult *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

/* To follow the program's name: "exited with status 1", "crashed (Segmentation fault)". */
const char *process_describe_end(Arena *arena, const ProcessResult *result);

#endif
