/* Warns of bounds with which no GPU can launch the kernel. ptxas does not check them. */
#include "ir/launch_bounds.h"
#include "step/step.h"

static void report_required(Rewrite *rewrite, Text kernel, const Statement *directive, Dim3 block) {
    if (rewrite->options->fails_oversized_blocks)
        return;
    bool too_many = block_threads(block) > MAX_BLOCK_THREADS;
    report(rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, directive->span,
           "no GPU can launch '%.*s' with .reqntid %llu, %llu, %llu, so nothing was folded from it; "
           "a block has at most %d threads%s",
           TEXT_ARG(kernel), (unsigned long long)block.size[0], (unsigned long long)block.size[1],
           (unsigned long long)block.size[2], too_many ? MAX_BLOCK_THREADS : MAX_BLOCK_DEPTH,
           too_many ? "" : " along z");
}

static void check_registers(Rewrite *rewrite, const Function *kernel, const Statement *bound,
                            uint64_t threads) {
    const Statement *cap = function_directive(kernel, DIRECTIVE_MAXNREG);
    unsigned limit = block_register_limit(threads);
    uint64_t registers;
    if (!cap || !operand_integer(rewrite->module, cap->operands, &registers) || registers <= limit ||
        limit == MAX_THREAD_REGISTERS)
        return;
    Diagnostic *warning =
        report(rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, cap->span,
               ".maxnreg %llu lets '%.*s' take more than the %u registers that each of %llu threads can "
               "have, and such a block would not launch; lower it to %u",
               (unsigned long long)registers, TEXT_ARG(name_text(rewrite->module, kernel->name)), limit,
               (unsigned long long)threads, limit);
    report_note(rewrite, warning, bound->span, "the block's size is here");
}

static void check_kernel(Rewrite *rewrite, const Function *kernel) {
    const Statement *required = function_directive(kernel, DIRECTIVE_REQNTID);
    const Statement *bound = required ? required : function_directive(kernel, DIRECTIVE_MAXNTID);
    Text name = name_text(rewrite->module, kernel->name);
    Dim3 block;
    if (!bound || !directive_dimensions(rewrite->module, bound, &block))
        return;
    if (required && !block_within_limits(block))
        report_required(rewrite, name, bound, block);
    else if (block_threads(block) > MAX_BLOCK_THREADS)
        report(rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, bound->span,
               ".maxntid allows '%.*s' %llu threads, and a block has at most %d; lower it", TEXT_ARG(name),
               (unsigned long long)block_threads(block), MAX_BLOCK_THREADS);
    else
        check_registers(rewrite, kernel, bound, block_threads(block));
}

void check_launch_bounds(Rewrite *rewrite) {
    for_each_item (function, &rewrite->module->functions)
        if ((*function)->kind == FUNCTION_KERNEL)
            check_kernel(rewrite, *function);
}
