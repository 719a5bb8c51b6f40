#include "tool/verify/launch.h"

#include "ir/launch_bounds.h"
#include "tool/toolchain/occupancy.h"
#include "tool/toolchain/tool_diagnostics.h"

#include <inttypes.h>

static void refuse_block(Job *job, const char *name) {
    diagnose_as(&job->diagnostics, DIAGNOSTIC_LAUNCH_BOUNDS, SEVERITY_ERROR, function_place(job, name),
                "'%s' can never launch: it requires a larger block than any GPU has, which is %d threads, "
                "and %d along z",
                name_as_written(job->arena, name), MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH);
}

static bool requires_too_much(const Module *module, const Function *function) {
    const Statement *directive = function ? function_directive(function, DIRECTIVE_REQNTID) : NULL;
    Dim3 block;
    return directive && directive_dimensions(module, directive, &block) && !block_within_limits(block);
}

static uint32_t threads_for(uint32_t registers, Target architecture) {
    return kernel_max_threads(&(CubinFunction){.registers = registers}, architecture);
}

static void refuse_launch(Job *job, const FunctionUsage *kernel, Target architecture) {
    uint32_t registers = kernel->figures[FIGURE_REGISTERS], threads = kernel->declared_threads;
    if (threads > MAX_BLOCK_THREADS || threads <= threads_for(registers, architecture)) {
        refuse_block(job, kernel->name);
        return;
    }
    diagnose_as(
        &job->diagnostics, DIAGNOSTIC_LAUNCH_BOUNDS, SEVERITY_ERROR, function_place(job, kernel->name),
        "'%s' can never launch on %s: it requires %u threads, and its %u registers leave room for %u; "
        "lower its .maxnreg to %u",
        name_as_written(job->arena, kernel->name), target_name(architecture).text, threads, registers,
        threads_for(registers, architecture), block_register_limit(threads));
}

/* A smaller block that its own bounds ask for is no loss. */
static void compare_largest_block(Job *job, const FunctionUsage *now, const FunctionUsage *before,
                                  Target architecture) {
    uint32_t threads = now->figures[FIGURE_MAX_THREADS], was = before->figures[FIGURE_MAX_THREADS];
    if (!threads || threads >= was || threads == now->declared_threads)
        return;
    uint32_t needed = now->declared_threads && now->declared_threads < was ? now->declared_threads : was;
    diagnose_as(&job->diagnostics, DIAGNOSTIC_LAUNCH_BOUNDS, SEVERITY_ERROR, function_place(job, now->name),
                "the rewrite shrinks the largest block of '%s' on %s from %u threads to %u, since it has %u "
                "registers "
                "and had %u; give it .maxnreg %u, or state its block with .reqntid",
                name_as_written(job->arena, now->name), target_name(architecture).text, was, threads,
                now->figures[FIGURE_REGISTERS], before->figures[FIGURE_REGISTERS],
                block_register_limit(needed));
}

static void warn_of_losses(Job *job, const FunctionUsage *now, const FunctionUsage *before,
                           Target architecture) {
    if (usage_lost_occupancy(before, now, architecture))
        diagnose_as(&job->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, function_place(job, now->name),
                    "the rewrite lowers the occupancy of '%s' on %s from %u%% to %u%%: it has %u registers "
                    "and had %u",
                    name_as_written(job->arena, now->name), target_name(architecture).text,
                    before->figures[FIGURE_OCCUPANCY], now->figures[FIGURE_OCCUPANCY],
                    now->figures[FIGURE_REGISTERS], before->figures[FIGURE_REGISTERS]);
    if (spill_bytes(now) > spill_bytes(before))
        diagnose_as(&job->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, function_place(job, now->name),
                    "the rewrite raises the spills of '%s' on %s from %" PRIu64 " bytes to %" PRIu64
                    ", stores and loads together",
                    name_as_written(job->arena, now->name), target_name(architecture).text,
                    spill_bytes(before), spill_bytes(now));
}

void launch_check(Job *job, const Trial *trial) {
    for_each_item (function, &trial->usage) {
        if (usage_has(function, FIGURE_MAX_THREADS) && !function->figures[FIGURE_MAX_THREADS] &&
            !requires_too_much(job->module, function_named(job, function->name)))
            refuse_launch(job, function, trial->architecture);
        const FunctionUsage *before = usage_find(&trial->before, function->name);
        if (!before)
            continue;
        compare_largest_block(job, function, before, trial->architecture);
        warn_of_losses(job, function, before, trial->architecture);
    }
}

void launch_check_text(Job *job) {
    const Module *module = job->module;
    for_each_item (function, &module->functions)
        if (requires_too_much(module, *function))
            refuse_block(job, arena_string(job->arena, name_text(module, (*function)->name)));
}
