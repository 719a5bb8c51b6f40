#include "base/spelling.h"
#include "ptxrw.h"
#include "tool/batch/transaction.h"
#include "tool/cli/help.h"
#include "tool/cli/options.h"
#include "tool/cli/stand_in.h"
#include "tool/session/session.h"
#include "tool/system/file.h"

typedef struct {
    Arena arena;
    int count;
    char **arguments;
    Invocation invocation;
    int status;
} Program;

static Status print(Invocation *invocation, Text text) {
    return write_whole_file("-", &text, 1, &invocation->diagnostics) ? STATUS_OK : STATUS_USAGE;
}

/* NULL after a usage error. */
static const Command *find_command(Invocation *invocation, const char *name) {
    Suggestion suggestion = {.typed = text_of(name)};
    for (const Command *const *command = commands; *command; command++) {
        if (!strcmp(name, (*command)->name))
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    usage_error(invocation, "'%s' is not a command%s", name,
                suggestion.best ? suggestion_phrase(invocation->arena, &suggestion)
                                : "; one must come first, and 'ptxrw --help' lists them");
    return NULL;
}

static Status print_help(Invocation *invocation, const char *topic) {
    if (!topic)
        return print(invocation, help_for_program(invocation->arena));
    const Command *command = find_command(invocation, topic);
    return command ? print(invocation, help_for_command(invocation->arena, command)) : STATUS_USAGE;
}

/* arguments[0] is the command's name. */
static Status dispatch(Invocation *invocation, int count, char **arguments) {
    if (count < 1) {
        terminal_print(help_for_program(invocation->arena));
        return STATUS_USAGE;
    }
    const char *name = arguments[0];
    if (!strcmp(name, "--version"))
        return print(invocation, text_of(arena_format(invocation->arena, "ptxrw %s\n", ptxrw_version())));
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help"))
        return print_help(invocation, arguments[1]);
    invocation->command = find_command(invocation, name);
    Parsed parsed = invocation->command ? options_parse(invocation, count, arguments) : PARSED_WRONG;
    if (parsed == PARSED_WRONG)
        return STATUS_USAGE;
    return parsed == PARSED_HELP ? print_help(invocation, name) : invocation->command->run(invocation);
}

static void run(void *context) {
    Program *program = context;
    if (stand_in_run(&program->arena, program->count, program->arguments, &program->status))
        return;
    invocation_init(&program->invocation, &program->arena, NULL, program->arguments[0]);
    program->status = (int)dispatch(&program->invocation, program->count - 1, program->arguments + 1);
    session_show_diagnostics(&program->invocation);
}

int main(int count, char **arguments) {
    /* Static, so that a leak checker finds the arena, which is left for the system to free. */
    static Program program;
    file_guard_standard_streams();
    program.count = count;
    program.arguments = arguments;
    if (arena_try(&program.arena, run, &program))
        return program.status;
    terminal_print(TEXT("ptxrw: error: out of memory\n"));
    return STATUS_USAGE;
}
