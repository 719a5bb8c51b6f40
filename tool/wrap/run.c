#include "tool/wrap/run.h"

#include "ptxrw.h"
#include "tool/session/session.h"
#include "tool/system/digest.h"
#include "tool/system/file.h"
#include "tool/system/temporary.h"
#include "tool/wrap/outcome.h"
#include "tool/wrap/records.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STATUS_OF_SIGNAL = 128 };

bool wrap_run(Wrap *wrap, ProcessRequest request) {
    session_show_diagnostics(wrap->invocation);
    wrap->ended = process_run(wrap->arena, &request);
    if (wrap->ended.end == PROCESS_NOT_STARTED)
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, NOWHERE, "'%s' %s", request.arguments[0],
                 process_describe_end(wrap->arena, &wrap->ended));
    return process_succeeded(&wrap->ended);
}

void wrap_set_variable(Wrap *wrap, const char *name, const char *value) {
    if (setenv(name, value, 1))
        arena_fail(wrap->arena);
}

void wrap_put_folder_on_path(Wrap *wrap) {
    const char *path = getenv("PATH");
    wrap_set_variable(wrap, "PATH",
                      arena_format(wrap->arena, "%s:%s", wrap->folder, path ? path : "/usr/bin"));
}

const char *wrap_place_stand_in(Wrap *wrap, const char *name) {
    const char *path = path_join(wrap->arena, wrap->folder, name);
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self) || symlink(self, path)) {
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "cannot link to ptxrw from here: %s", strerror(errno));
        return NULL;
    }
    wrap_set_variable(wrap, OPTIONS_VARIABLE, wrap->options);
    wrap_set_variable(wrap, FOLDER_VARIABLE, wrap->folder);
    return path;
}

const char *wrap_fingerprint(const Wrap *wrap) {
    Digest digest = {0};
    digest_add(&digest, text_of(wrap->options));
    for_each_item (path, &wrap->invocation->contracts) {
        Text contents;
        if (!file_is_stream(*path) && !file_read(wrap->arena, *path, INT_MAX, &contents))
            digest_add(&digest, contents);
    }
    return arena_format(wrap->arena, "ptxrw %s, options and contracts %s\n", ptxrw_version(),
                        digest_name(digest).text);
}

bool wrap_refuses_whole_program(Wrap *wrap) {
    if (!wrap->fate.is_relocatable || !wrap->invocation->rewrite.whole_program)
        return false;
    usage_error(wrap->invocation, "--whole-program cannot be used with relocatable device code (-rdc), "
                                  "which other files may call into; leave it out");
    return true;
}

/* Every stand-in reads them anew, and would find a pipe empty. */
static bool load_contracts(Wrap *wrap) {
    Invocation *invocation = wrap->invocation;
    for_each_item (path, &invocation->contracts)
        if (file_is_stream(*path))
            usage_error(invocation, "the contract '%s' is read more than once, so it must be a regular file",
                        *path);
    Diagnostics *diagnostics = &invocation->diagnostics;
    if (diagnostics->status != STATUS_OK || !session_load_contracts(invocation) ||
        diagnostics->status != STATUS_OK)
        return false;
    /* The outer wrap has shown any warnings. */
    if (wrap->outer_folder)
        *diagnostics = (Diagnostics){.arena = diagnostics->arena, .policy = diagnostics->policy};
    if (invocation->rewrite.contract) {
        wrap->rule_uses.count = contract_rule_count(invocation->rewrite.contract);
        wrap->rule_uses.items = ARENA_ARRAY(wrap->arena, RuleUse, wrap->rule_uses.count + 1);
    }
    return true;
}

typedef struct {
    Wrap *wrap;
    WrapWork *work;
} Task;

static void work_in_folder(const char *folder, void *context) {
    const Task *task = context;
    task->wrap->folder = folder;
    task->work(task->wrap);
}

static void do_work(Wrap *wrap, WrapWork *work) {
    int error = 0;
    if (wrap->is_inner)
        work(wrap);
    else
        error = with_temporary_folder(wrap->arena, work_in_folder, &(Task){wrap, work});
    if (error)
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(temporary_root()),
                 "cannot make a temporary folder here: %s; set $TMPDIR to another place", strerror(error));
}

/* The tool's core dump is the one that is wanted. */
static int end_by_signal(int number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    raise(number);
    return STATUS_OF_SIGNAL + number;
}

int wrap_main(Wrap *wrap, WrapWork *work) {
    if (load_contracts(wrap))
        do_work(wrap, work);
    session_show_diagnostics(wrap->invocation);
    if (wrap->outer_folder)
        record_leave(wrap);
    else
        outcome_write_reports(wrap);
    return wrap_exit_status(wrap);
}

int wrap_exit_status(Wrap *wrap) {
    session_show_diagnostics(wrap->invocation);
    if (wrap->ended.end == PROCESS_SIGNALLED)
        return end_by_signal(wrap->ended.code);
    if (wrap->ended.end == PROCESS_EXITED && wrap->ended.code)
        return wrap->ended.code;
    return (int)outcome_status(wrap);
}
