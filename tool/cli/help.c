#include "tool/cli/help.h"

#include "tool/cli/options.h"

enum { OPTION_COLUMNS = 25 };

Text help_for_program(Arena *arena) {
    Buffer help = {0};
    buffer_append(arena, &help,
                  TEXT("Usage: ptxrw COMMAND [OPTION]... [INPUT]...\n"
                       "\n"
                       "Rewrites and checks NVIDIA PTX between the compiler and ptxas.\n"
                       "\n"
                       "Commands:\n"));
    for (const Command *const *command = commands; *command; command++)
        buffer_format(arena, &help, "  %-9s %s\n", (*command)->name, (*command)->summary);
    buffer_append(arena, &help,
                  TEXT("\n"
                       "An INPUT is a file, a directory (every *.ptx below it), @LIST (a path on each\n"
                       "line) or - for standard input, which is also the default.\n"
                       "\n"
                       "Exit status: 0 done; 1 errors in the PTX or the contract; 2 wrong usage, or a\n"
                       "file that cannot be read or written; 3 could not check.\n"
                       "\n"
                       "Example:\n"
                       "  ptxrw rewrite -c app.contract --raise-version k.ptx -o k.new.ptx\n"
                       "\n"
                       "'ptxrw COMMAND --help' describes a command, and 'ptxrw --version' the release.\n"));
    return buffer_text(arena, &help);
}

const char *help_for_option(Arena *arena, const Option *option) {
    Buffer synopsis = {0};
    if (option->letter)
        buffer_format(arena, &synopsis, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        buffer_format(arena, &synopsis, "--%s", option->name);
    if (option->argument)
        buffer_format(arena, &synopsis, "%s%s", option->letter == 'W' ? "" : " ", option->argument);
    return buffer_text(arena, &synopsis).data;
}

static void append_lines(Arena *arena, Buffer *help, const char *indent, const char *text) {
    while (*text) {
        Text line = {text, strcspn(text, "\n")};
        buffer_format(arena, help, "%s%.*s\n", line.length ? indent : "", TEXT_ARG(line));
        text += line.length + (text[line.length] == '\n');
    }
}

Text help_for_command(Arena *arena, const Command *command) {
    Buffer help = {0};
    buffer_format(arena, &help, "Usage: ptxrw %s [OPTION]... %s\n\n", command->name, command->operands);
    append_lines(arena, &help, "", command->description);
    buffer_append(arena, &help, TEXT("\nOptions:\n"));
    for (size_t i = 0; i < option_count; i++)
        if (options[i].commands & command->bit)
            buffer_format(arena, &help, "  %-*s %s\n", OPTION_COLUMNS - 3,
                          help_for_option(arena, &options[i]), options[i].help);
    buffer_append(arena, &help, TEXT("\nExample:\n"));
    append_lines(arena, &help, "  ", command->example);
    return buffer_text(arena, &help);
}
