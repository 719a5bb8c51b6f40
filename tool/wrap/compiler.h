/* The course that nvcc and clang share: read the plan, run with a stand-in, check that it was called. */
#ifndef TOOL_WRAP_COMPILER_H
#define TOOL_WRAP_COMPILER_H

#include "tool/wrap/wrap.h"

typedef struct {
    const char *dry_run_option;
    Words inquiries; /* options with which it compiles nothing */
    Plan (*read_plan)(Arena *arena, const char *dry_run);
    /* Changes the command and the environment so that its tools are replaced, and says how often those will
     * be called. False after a diagnostic. */
    bool (*insert_stand_ins)(Wrap *wrap, const Plan *plan, size_t *calls);
    /* After a compile that succeeded. May be NULL. */
    void (*check_output)(Wrap *wrap, const Plan *plan);
} Compiler;

void wrap_compiler(Wrap *wrap, const Compiler *compiler);

#endif
