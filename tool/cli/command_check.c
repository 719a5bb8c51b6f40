#include "tool/session/session.h"

static Status run(Invocation *invocation) {
    return session_rewrite_files(invocation, (RewriteRequest){.writes = false});
}

const Command command_check = {
    .name = "check",
    .bit = COMMAND_CHECK,
    .operands = "[INPUT]...",
    .summary = "do all that rewrite does, but write no PTX",
    .description = "Runs the passes and checks of rewrite and gives the same diagnostics, but writes\n"
                   "no PTX. Several inputs are checked as if they were linked together.\n",
    .example = "ptxrw check -c app.contract -Werror kernels/\n",
    .run = run,
    .sums_up = true,
};
