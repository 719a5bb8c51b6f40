/* Running ptxas on rewritten PTX: for `wrap ptxas`, as ptxrw-ptxas, and for `wrap clang`. */
#include "tool/wrap/ptxas.h"

#include "tool/batch/transaction.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/toolchain/locate.h"
#include "tool/wrap/assembler.h"
#include "tool/wrap/modules.h"
#include "tool/wrap/outcome.h"
#include "tool/wrap/run.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Set for the real ptxas, in case that is a script that leads back here. */
#define ASSEMBLING_VARIABLE "PTXRW_ASSEMBLING"

/* As in /tmp/k-sm_90-0530c5.s, which clang goes on to embed. A name alone would prove nothing. */
static bool is_temporary_of_clang(Arena *arena, const char *path, const char *architecture) {
    char parent[PATH_MAX];
    return architecture && !fnmatch(arena_format(arena, "*-%s*.s", architecture), basename(path), 0) &&
           realpath(arena_format(arena, "/proc/%d/exe", (int)getppid()), parent) &&
           strstr(basename(parent), "clang");
}

static bool hand_over(Wrap *wrap, const PtxasCommand *command, WrappedModule *module, const char **word) {
    if (wrap->is_inner || is_temporary_of_clang(wrap->arena, *word, command->architecture))
        return write_whole_file(*word, &module->rewritten, 1, &wrap->invocation->diagnostics);
    *word = wrap_place_result(wrap, module);
    return *word != NULL;
}

static bool rewrite_inputs(Wrap *wrap, const PtxasCommand *command, InputNamer *name_of) {
    for_each_item (index, &command->inputs) {
        const char *path = command->words[*index];
        if (!wrap_read_module(wrap, path, name_of(wrap->arena, path, command->architecture)))
            return false;
    }
    if (!wrap_rewrite(wrap, 0))
        return false;
    for (size_t i = 0; i < command->inputs.count; i++)
        if (!hand_over(wrap, command, &wrap->modules.items[i], &command->words[command->inputs.items[i]]))
            return false;
    if (!wrap->is_inner) {
        outcome_report_unused_rules(wrap);
        outcome_ask_for_checked_link(wrap);
    }
    return wrap->invocation->diagnostics.status == STATUS_OK;
}

void ptxas_run_on_rewritten(Wrap *wrap, InputNamer *name_of) {
    PtxasCommand command = ptxas_command_read(wrap->arena, wrap->command);
    if (command.refusal) {
        usage_error(wrap->invocation, "%s", command.refusal);
        return;
    }
    wrap->fate = (Fate){.is_assembled = wrap->is_inner || !wrap->invocation->diff || !command.inputs.count,
                        .is_packed = true,
                        .is_relocatable = command.relocatable,
                        .max_registers = command.max_registers};
    if (wrap_refuses_whole_program(wrap) || !rewrite_inputs(wrap, &command, name_of) ||
        !wrap->fate.is_assembled)
        return;
    wrap_set_variable(wrap, ASSEMBLING_VARIABLE, wrap->command[0]);
    wrap_assemble(wrap, &command);
}

static const char *as_given(Arena *arena, const char *path, const char *architecture) {
    (void)arena, (void)architecture;
    return file_shown_name(path);
}

void wrap_ptxas(Wrap *wrap) {
    ptxas_run_on_rewritten(wrap, as_given);
    outcome_hear_ptxas(wrap);
}

static bool find_real_ptxas(Wrap *wrap) {
    const char *caller = getenv(ASSEMBLING_VARIABLE);
    if (caller) {
        usage_error(wrap->invocation,
                    "'%s' leads back to " STAND_IN_PTXAS "; set $PTXAS to NVIDIA's own ptxas", caller);
        return false;
    }
    wrap->command[0] = locate_ptxas(wrap->arena, NULL, &wrap->invocation->diagnostics);
    return wrap->command[0] != NULL;
}

void stand_in_for_ptxas(Wrap *wrap) {
    if (find_real_ptxas(wrap))
        wrap_ptxas(wrap);
}

void stand_in_tell_version(Wrap *wrap) {
    if (!find_real_ptxas(wrap))
        return;
    wrap_set_variable(wrap, ASSEMBLING_VARIABLE, wrap->command[0]);
    Text fingerprint = text_of(wrap_fingerprint(wrap));
    if (wrap_run(wrap, (ProcessRequest){.arguments = wrap->command}))
        write_whole_file("-", &fingerprint, 1, &wrap->invocation->diagnostics);
}
