#include "tool/session/session.h"
#include "tool/toolchain/locate.h"
#include "tool/wrap/ccache.h"
#include "tool/wrap/run.h"

#include <limits.h>
#include <stdlib.h>

/* The first whose name is part of the program's, or of the file's that it links to. */
static const struct {
    const char *name;
    WrapWork *work;
} tools[] = {
    {"sccache", NULL},     {"ccache", wrap_ccache}, {"nvcc", wrap_nvcc},
    {"clang", wrap_clang}, {"ptxas", wrap_ptxas},
};

static WrapWork *work_for(const char *path) {
    char real[PATH_MAX];
    const char *linked = realpath(path, real) ? real : path;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (strstr(basename(path), tools[i].name) || strstr(basename(linked), tools[i].name))
            return tools[i].work;
    return NULL;
}

void wrap_any(Wrap *wrap) {
    const char *name = wrap->command[0];
    const char *path = locate_program(wrap->arena, name);
    WrapWork *work = work_for(path ? path : name);
    if (wrap->invocation->link_only && work != wrap_nvcc && !strstr(basename(name), "nvcc")) {
        wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
    } else if (!work) {
        usage_error(wrap->invocation,
                    "cannot wrap '%s': the command must be nvcc, clang or ptxas, or ccache "
                    "before one of the compilers",
                    name);
    } else if (!path) {
        diagnose(&wrap->invocation->diagnostics,
                 work == wrap_ptxas ? DIAGNOSTIC_UNCHECKED : DIAGNOSTIC_SYSTEM, NOWHERE,
                 "cannot run '%s': there is no such program%s", name, strchr(name, '/') ? "" : " on PATH");
    } else {
        wrap->command[0] = path;
        work(wrap);
    }
}

static void wrap_outermost(Wrap *wrap) {
    if (ccache_move_behind(wrap))
        wrap_any(wrap);
}

static Status run(Invocation *invocation) {
    Strings *command = &invocation->operands;
    if (!command->count)
        return usage_error(invocation,
                           "wrap needs a command to run, as in 'ptxrw wrap -c app.contract nvcc -c k.cu'");
    size_t option_count = invocation->arguments.count - command->count;
    VECTOR_PUSH(invocation->arena, command, NULL);
    Wrap wrap = {.arena = invocation->arena,
                 .invocation = invocation,
                 .options = words_join(invocation->arena, invocation->arguments.items, option_count),
                 .command = command->items};
    return (Status)wrap_main(&wrap, wrap_outermost);
}

const Command command_wrap = {
    .name = "wrap",
    .bit = COMMAND_WRAP,
    .operands = "COMMAND [ARGUMENT]...",
    .summary = "run nvcc, clang or ptxas with the rewrite inside it",
    .description = "Runs nvcc, clang or ptxas so that both the machine code and the embedded PTX come\n"
                   "from the rewritten module. The first word that is not an option starts the command,\n"
                   "which may be ccache followed by a compiler.\n"
                   "\n"
                   "The contracts are added to the dependency file. Device code that cannot be rewritten\n"
                   "is an error, and so is a device link whose callers and callees disagree. Otherwise\n"
                   "the exit status is the command's.\n",
    .example = "ptxrw wrap -c app.contract --raise-version nvcc -arch=sm_90 -c kernels.cu\n",
    .run = run,
    .runs_operands = true,
};
