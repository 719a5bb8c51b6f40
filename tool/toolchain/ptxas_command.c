#include "tool/toolchain/ptxas_command.h"

#include "tool/toolchain/recorded_options.h"

/* Returns how many more words it takes. The value of an option that is not known is taken for an input, and
 * so reported as a file that cannot be read. */
static size_t read_option(Arena *arena, PtxasCommand *command, Words option) {
    const char *name = arena_string(arena, (Text){*option, strcspn(*option, "=")});
    const char *equals = strchr(*option, '=');
    bool hides_input = words_have(WORDS("--input-as-string", "-ias", "--options-file", "-optf"), name);
    if (hides_input)
        command->hiding = name;
    if (words_have(WORDS("--gpu-name", "-arch"), name))
        command->architecture = equals ? equals + 1 : option[1];
    command->asks_version |= words_have(WORDS("--version", "-V"), name);
    command->relocatable |=
        words_have(WORDS("--compile-only", "-c", "--extensible-whole-program", "-ewp"), name);
    return option[1] && (hides_input ? !equals : ptxas_option_wants_value(text_of(*option)));
}

PtxasCommand ptxas_command_read(Arena *arena, Words words) {
    PtxasCommand command = {0};
    for (size_t i = 1; words[i]; i++) {
        if (words[i][0] == '-' && words[i][1])
            i += read_option(arena, &command, words + i);
        else
            VECTOR_PUSH(arena, &command.inputs, i);
    }
    return command;
}
