#include "tool/cli/stand_in.h"

#include "tool/cli/options.h"
#include "tool/session/session.h"
#include "tool/toolchain/ptxas_command.h"
#include "tool/wrap/wrap.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    WrapWork *work;
    bool is_inner;    /* stands for $PTXRW_WRAP_TOOL, in the folder of the wrap that placed it */
    bool is_launcher; /* its arguments are a whole command */
} StandIn;

static const StandIn stand_ins[] = {
    {.name = STAND_IN_PTXAS, .work = stand_in_for_ptxas},
    {.name = "ptxas", .work = stand_in_for_ptxas},
    {.name = STAND_IN_FOR_NVCC, .work = stand_in_for_nvcc, .is_inner = true},
    {.name = STAND_IN_FOR_CLANG, .work = wrap_ptxas, .is_inner = true},
    {.name = STAND_IN_FOR_CCACHE, .work = stand_in_for_ccache, .is_launcher = true},
};

static void read_options(Wrap *wrap, const char *program) {
    Invocation *invocation = wrap->invocation;
    const char **words = words_insert(wrap->arena, words_split(wrap->arena, wrap->options), 0, &program, 1);
    Parsed parsed = options_parse(invocation, (int)words_count(words), (char **)words);
    Diagnostics *diagnostics = &invocation->diagnostics;
    if (parsed == PARSED_HELP || invocation->operands.count)
        usage_error(invocation, "'%s' is not an option for a rewrite",
                    invocation->operands.count ? invocation->operands.items[0] : "--help");
    Words padded = words_split(wrap->arena, arena_format(wrap->arena, "%s end", wrap->options));
    if (strcmp(padded[words_count(padded) - 1], "end") != 0)
        usage_error(invocation, "a quote is never closed");
    if (diagnostics->listed.count)
        note(diagnostics, VECTOR_LAST(&diagnostics->listed), NOWHERE, "$" OPTIONS_VARIABLE " is: %s",
             wrap->options);
}

/* Triton takes its own ptxas, in silence, if --version fails. So faults in the options and contracts wait
 * for the first module. */
static int tell_version(Wrap *wrap) {
    Diagnostics *diagnostics = &wrap->invocation->diagnostics;
    *diagnostics = (Diagnostics){.arena = diagnostics->arena, .policy = diagnostics->policy};
    wrap->writes_reports = false;
    stand_in_tell_version(wrap);
    return wrap_finish(wrap);
}

static int run(Arena *arena, const StandIn *stand_in, const char **arguments) {
    const char *given = getenv(OPTIONS_VARIABLE);
    Invocation *invocation = ARENA_NEW(arena, Invocation);
    invocation_init(invocation, arena, &command_wrap, arguments[0]);
    Wrap wrap = {.arena = arena,
                 .invocation = invocation,
                 .options = given ? given : "",
                 .command = arguments + stand_in->is_launcher,
                 .is_inner = stand_in->is_inner,
                 .writes_reports = !stand_in->is_inner};
    read_options(&wrap, arguments[0]);
    if (stand_in->is_inner) {
        wrap.folder = getenv(FOLDER_VARIABLE);
        wrap.command[0] = getenv(TOOL_VARIABLE);
    }
    if (!wrap.command[0] || (stand_in->is_inner && !wrap.folder))
        usage_error(invocation, "ptxrw stands in as '%s' only under 'ptxrw wrap'", stand_in->name);
    else if (stand_in->work == stand_in_for_ptxas && ptxas_command_read(arena, arguments).asks_version)
        return tell_version(&wrap);
    return wrap_main(&wrap, stand_in->work);
}

bool stand_in_run(Arena *arena, int count, char **arguments, int *exit_status) {
    for (size_t i = 0; count > 0 && i < COUNT_OF(stand_ins); i++)
        if (!strcmp(basename(arguments[0]), stand_ins[i].name)) {
            const char **copy = arena_copy(arena, arguments, ((size_t)count + 1) * sizeof *arguments);
            *exit_status = run(arena, &stand_ins[i], copy);
            return true;
        }
    return false;
}
