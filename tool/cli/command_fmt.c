#include "tool/session/session.h"

static Status run(Invocation *invocation) {
    return session_rewrite_files(invocation, (RewriteRequest){.formats = true, .writes = true});
}

const Command command_fmt = {
    .name = "fmt",
    .bit = COMMAND_FMT,
    .operands = "[INPUT]...",
    .summary = "print PTX in one layout, with its comments",
    .description = "Prints each module in one canonical layout and keeps its comments. It reports\n"
                   "only syntax errors.\n"
                   "\n"
                   "One input goes to standard output or to -o FILE. Several, a directory or a @LIST\n"
                   "need -o DIR, --in-place or --diff.\n",
    .example = "ptxrw fmt --in-place kernels/\n",
    .run = run,
    .sums_up = true,
};
