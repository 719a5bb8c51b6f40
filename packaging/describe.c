/* Prints the commands and their options for the manual page (`describe man`) or for completion
 * (`describe bash`), from the tables that the command itself parses by. */
#include "tool/cli/help.h"

#include <stdio.h>

static void print_roff(const char *text) {
    for (const char *at = text; *at; at++) {
        bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && *at == '\n')
            fputs(".PP", stdout);
        else if (starts_line && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);
        if (*at == '-' || *at == '\\')
            fputs(*at == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*at);
    }
    if (!text_ends_with(text_of(text), TEXT("\n")))
        putchar('\n');
}

static void print_manual(Arena *arena, const Command *command) {
    printf(".SS\n");
    print_roff(arena_format(arena, "ptxrw %s [OPTION]... %s", command->name, command->operands));
    print_roff(command->description);
    for (const Option *option = options; option < options + option_count; option++)
        if (option->commands & command->bit) {
            printf(".TP\n.B\n");
            print_roff(help_for_option(arena, option));
            print_roff(option->help);
        }
    printf(".PP\n.EX\n");
    print_roff(command->example);
    printf(".EE\n");
}

static void print_completion(const Command *command) {
    printf("    [%s]='", command->name);
    for (const Option *option = options; option < options + option_count; option++) {
        const char *argument = option->argument ? option->argument : "";
        if (option->commands & command->bit && option->letter)
            printf(" -%c:%s", option->letter, argument);
        if (option->commands & command->bit && option->name)
            printf(" --%s:%s", option->name, argument);
    }
    printf("'\n");
}

static void print_warning_names(void) {
    printf("declare -g _ptxrw_warnings='");
    for (DiagnosticKind kind = 0; kind < DIAGNOSTIC_KIND_COUNT; kind++)
        if (diagnostic_is_adjustable(kind))
            printf(" %s", diagnostic_name(kind));
    printf("'\n");
}

int main(int count, char **arguments) {
    if (count == 2 && !strcmp(arguments[1], "man")) {
        Arena arena = {0};
        for (const Command *const *command = commands; *command; command++)
            print_manual(&arena, *command);
        arena_release(&arena);
    } else if (count == 2 && !strcmp(arguments[1], "bash")) {
        printf("declare -gA _ptxrw_options=(\n");
        for (const Command *const *command = commands; *command; command++)
            print_completion(*command);
        printf(")\n");
        print_warning_names();
    } else {
        fputs("usage: describe man|bash\n", stderr);
        return 2;
    }
    return fflush(stdout) != 0;
}
