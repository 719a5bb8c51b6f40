#include "tool/cli/stand_in.h"

#include "tool/cli/options.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/toolchain/locate.h"
#include "tool/toolchain/ptxas_command.h"
#include "tool/wrap/run.h"

#include <stdlib.h>
#include <unistd.h>

typedef enum {
    FOR_USERS,    /* it stands alone */
    FOR_VARIABLE, /* under wrap, for $PTXRW_WRAP_TOOL */
    FOR_NAMESAKE, /* under wrap, for the next program of its name on PATH */
    FOR_COMMAND,  /* under wrap; its arguments are a whole command */
} StandsFor;

typedef struct {
    const char *name;
    WrapWork *work;
    StandsFor stands_for;
} StandIn;

static const StandIn stand_ins[] = {
    {STAND_IN_PTXAS, stand_in_for_ptxas, FOR_USERS},
    {"cicc", stand_in_for_cicc, FOR_VARIABLE},
    {"ptxas", stand_in_for_assembler, FOR_NAMESAKE},
    {"fatbinary", stand_in_for_fatbinary, FOR_NAMESAKE},
    {"nvlink", stand_in_for_nvlink, FOR_NAMESAKE},
    {STAND_IN_FOR_CLANG, stand_in_for_clang, FOR_VARIABLE},
    {STAND_IN_FOR_CCACHE, stand_in_for_ccache, FOR_COMMAND},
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
    stand_in_tell_version(wrap);
    return wrap_exit_status(wrap);
}

/* False after a diagnostic. */
static bool join_outer_wrap(Wrap *wrap, const StandIn *stand_in) {
    wrap->folder = wrap->outer_folder = getenv(FOLDER_VARIABLE);
    wrap->is_inner = stand_in->stands_for != FOR_COMMAND;
    if (stand_in->stands_for == FOR_COMMAND)
        wrap->command++;
    else if (stand_in->stands_for == FOR_VARIABLE)
        wrap->command[0] = getenv(TOOL_VARIABLE);
    else
        wrap->command[0] = locate_program(wrap->arena, stand_in->name);
    if (!wrap->folder)
        usage_error(wrap->invocation, "ptxrw stands in as '%s' only under 'ptxrw wrap'", stand_in->name);
    else if (!wrap->command[0])
        usage_error(wrap->invocation, "cannot find the program for which ptxrw stands in as '%s'",
                    stand_in->name);
    return wrap->folder && wrap->command[0];
}

static int run(Arena *arena, const StandIn *stand_in, const char **arguments) {
    const char *given = getenv(OPTIONS_VARIABLE);
    Invocation *invocation = ARENA_NEW(arena, Invocation);
    invocation_init(invocation, arena, &command_wrap, arguments[0]);
    Wrap wrap = {
        .arena = arena, .invocation = invocation, .options = given ? given : "", .command = arguments};
    read_options(&wrap, arguments[0]);
    if (stand_in->stands_for != FOR_USERS && !join_outer_wrap(&wrap, stand_in))
        return wrap_exit_status(&wrap);
    if (stand_in->stands_for == FOR_USERS && ptxas_command_read(arena, arguments).asks_version)
        return tell_version(&wrap);
    return wrap_main(&wrap, stand_in->work);
}

/* A user may link ptxrw as ptxas too. */
static const char *name_of_role(Arena *arena, const char *name) {
    const char *folder = getenv(FOLDER_VARIABLE);
    bool is_users = !strcmp(name, "ptxas") && (!folder || access(path_join(arena, folder, name), F_OK));
    return is_users ? STAND_IN_PTXAS : name;
}

bool stand_in_run(Arena *arena, int count, char **arguments, int *exit_status) {
    const char *name = count > 0 ? name_of_role(arena, basename(arguments[0])) : "";
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (!strcmp(name, stand_ins[i].name)) {
            const char **copy = arena_copy(arena, arguments, ((size_t)count + 1) * sizeof *arguments);
            *exit_status = run(arena, &stand_ins[i], copy);
            return true;
        }
    return false;
}
