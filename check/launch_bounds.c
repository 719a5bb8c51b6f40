/* Warns of a .reqntid with which no GPU can launch the kernel. */
#include "ir/launch_bounds.h"
#include "step/step.h"

void check_launch_bounds(Rewrite *rewrite) {
    const Module *module = rewrite->module;
    for_each_item (function, &module->functions) {
        const Statement *directive = function_directive(*function, DIRECTIVE_REQNTID);
        Dim3 block;
        if (!directive || !directive_dimensions(module, directive, &block) || block_within_limits(block))
            continue;
        bool too_many = block_threads(block) > MAX_BLOCK_THREADS;
        report(rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, directive->span,
               "no GPU can launch '%.*s' with .reqntid %llu, %llu, %llu, so nothing was folded from it; "
               "a block has at most %d threads%s",
               TEXT_ARG(name_text(module, (*function)->name)), (unsigned long long)block.size[0],
               (unsigned long long)block.size[1], (unsigned long long)block.size[2],
               too_many ? MAX_BLOCK_THREADS : MAX_BLOCK_DEPTH, too_many ? "" : " along z");
    }
}
