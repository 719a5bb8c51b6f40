#include "toolchain/ptxas_command.h"

typedef enum { VALUE_OTHER, VALUE_ARCHITECTURE, VALUE_HIDES_INPUT } ValueKind;

/* The options whose value may be the next word. The value of one that is missing here is taken for an
 * input, and so reported as a file that cannot be read. */
static const struct {
    const char *name, *short_name;
    ValueKind kind;
} valued_options[] = {
    {"--gpu-name", "-arch", VALUE_ARCHITECTURE},
    {"--input-as-string", "-ias", VALUE_HIDES_INPUT},
    {"--options-file", "-optf", VALUE_HIDES_INPUT},
    {"--Ofast-compile", "-Ofc", VALUE_OTHER},
    {"--allow-expensive-optimizations", "-allow-expensive-optimizations", VALUE_OTHER},
    {"--def-load-cache", "-dlcm", VALUE_OTHER},
    {"--def-store-cache", "-dscm", VALUE_OTHER},
    {"--device-function-maxrregcount", "-func-maxrregcount", VALUE_OTHER},
    {"--device-stack-protector", "-device-stack-protector", VALUE_OTHER},
    {"--entry", "-e", VALUE_OTHER},
    {"--fmad", "-fmad", VALUE_OTHER},
    {"--force-load-cache", "-flcm", VALUE_OTHER},
    {"--force-store-cache", "-fscm", VALUE_OTHER},
    {"--machine", "-m", VALUE_OTHER},
    {"--maxntid", "-maxntid", VALUE_OTHER},
    {"--maxrregcount", "-maxrregcount", VALUE_OTHER},
    {"--minnctapersm", "-minnctapersm", VALUE_OTHER},
    {"--opt-level", "-O", VALUE_OTHER},
    {"--output-file", "-o", VALUE_OTHER},
    {"--position-independent-code", "-pic", VALUE_OTHER},
    {"--register-usage-level", "-regUsageLevel", VALUE_OTHER},
    {"--sanitize", "-sanitize", VALUE_OTHER},
    {"--split-compile", "-split-compile", VALUE_OTHER},
};

/* Returns how many more words it takes. */
static size_t read_option(PtxasCommand *command, Words option) {
    Text name = {*option, strcspn(*option, "=")};
    const char *attached = name.data[name.length] ? name.data + name.length + 1 : NULL;
    command->asks_version |= words_have(WORDS("--version", "-V"), *option);
    command->relocatable |=
        words_have(WORDS("--compile-only", "-c", "--extensible-whole-program", "-ewp"), *option);
    for (size_t i = 0; i < COUNT_OF(valued_options); i++) {
        if (!text_is(name, valued_options[i].name) && !text_is(name, valued_options[i].short_name))
            continue;
        if (valued_options[i].kind == VALUE_ARCHITECTURE)
            command->architecture = attached ? attached : option[1];
        if (valued_options[i].kind == VALUE_HIDES_INPUT)
            command->hiding = valued_options[i].name;
        return !attached && option[1];
    }
    return 0;
}

PtxasCommand ptxas_command_read(Arena *arena, Words words) {
    PtxasCommand command = {0};
    for (size_t i = 1; words[i]; i++) {
        if (words[i][0] == '-' && words[i][1])
            i += read_option(&command, words + i);
        else
            VECTOR_PUSH(arena, &command.inputs, i);
    }
    return command;
}
