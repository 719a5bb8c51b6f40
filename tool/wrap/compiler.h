/* The course that nvcc and clang share: read the plan, run with a stand-in, check that it was called. */
#ifndef TOOL_WRAP_COMPILER_H
#define TOOL_WRAP_COMPILER_H

#include "tool/toolchain/plan.h"
#include "tool/wrap/wrap.h"

typedef struct {
    const char *dry_run_option;
    Words inquiries; /* options with which it compiles nothing */
    Plan (*read_plan)(Arena *arena, const char *dry_run);
    /* Changes the command and the environment so that plan->tool is replaced. False after a diagnostic. */
    bool (*insert_stand_in)(Wrap *wrap, const Plan *plan);
} Compiler;

void wrap_compiler(Wrap *wrap, const Compiler *compiler);

#endif
