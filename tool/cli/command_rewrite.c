#include "tool/session/session.h"

static Status run(Invocation *invocation) {
    return session_rewrite_files(invocation, (RewriteRequest){.writes = true});
}

const Command command_rewrite = {
    .name = "rewrite",
    .bit = COMMAND_REWRITE,
    .operands = "[INPUT]...",
    .summary = "apply contracts, fold, check the result and write PTX",
    .description = "Applies contracts, folds block sizes, checks the result and writes it. Bytes\n"
                   "that no pass changed come out as they went in. After an error nothing is written.\n"
                   "\n"
                   "One input goes to standard output or to -o FILE. Several, a directory or a @LIST\n"
                   "need -o DIR or --in-place, and are checked as if they were linked together.\n",
    .example = "ptxrw rewrite -c app.contract --raise-version k.ptx -o k.new.ptx\n"
               "ptxrw rewrite -c app.contract kernels/ -o rewritten/\n",
    .run = run,
    .sums_up = true,
};
