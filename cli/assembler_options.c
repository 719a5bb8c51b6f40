#include "cli/assembler_options.h"

#include "cli/session.h"

#include <ctype.h>

/* A semicolon is how CMake writes a list. */
static const char separators[] = ",; \t\r\n";

/* Options of ptxas that ptxrw gives itself, and cannot have changed. */
static const struct {
    const char *name, *advice;
} reserved[] = {
    {"-arch", "use --arch"},
    {"--gpu-name", "use --arch"},
    {"-o", "no cubin is kept"},
    {"--output-file", "no cubin is kept"},
};

static bool add_architecture(Invocation *invocation, Assembler *assembler, Text word) {
    char *name = arena_format(invocation->arena, "%s%.*s", isdigit((unsigned char)word.data[0]) ? "sm_" : "",
                              TEXT_ARG(word));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Target architecture;
    if (!target_parse(text_of(name), &architecture))
        return false;
    for_each_item (listed, &assembler->architectures)
        if (target_equals(*listed, architecture))
            return true;
    VECTOR_PUSH(invocation->arena, &assembler->architectures, architecture);
    return true;
}

static bool read_architectures(Invocation *invocation, Assembler *assembler) {
    for (const char *rest = invocation->arch; *(rest += strspn(rest, separators));) {
        Text word = {rest, strcspn(rest, separators)};
        if (!add_architecture(invocation, assembler, word))
            return false;
        rest += word.length;
    }
    return assembler->architectures.count > 0;
}

static bool read_argument(Invocation *invocation, Assembler *assembler, const char *argument) {
    Text name = {argument, strcspn(argument, "=")};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (text_is(name, reserved[i].name)) {
            usage_error(invocation, "'%s' cannot be passed on to ptxas; %s", argument, reserved[i].advice);
            return false;
        }
    if (!strcmp(argument, "-c") || !strcmp(argument, "--compile-only"))
        assembler->relocatable = true;
    else
        VECTOR_PUSH(invocation->arena, &assembler->arguments, argument);
    return true;
}

bool assembler_read_options(Invocation *invocation, Assembler *assembler) {
    assembler->may_lift = !invocation->arch;
    if (invocation->arch && !read_architectures(invocation, assembler)) {
        usage_error(invocation, "--arch takes architectures such as sm_80,sm_90a, not '%s'",
                    invocation->arch);
        return false;
    }
    for_each_item (argument, &invocation->passed_on)
        if (!read_argument(invocation, assembler, *argument))
            return false;
    return true;
}

void assembler_find(Invocation *invocation, Assembler *assembler) {
    assembler->ptxas = ptxas_open(invocation->arena, invocation->ptxas, &invocation->diagnostics);
}
