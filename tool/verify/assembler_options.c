#include "tool/verify/assembler_options.h"

#include "tool/repack/gpus.h"
#include "tool/session/file_guess.h"
#include "tool/session/session.h"
#include "tool/toolchain/recorded_options.h"
#include "tool/verify/argument_reach.h"

/* Options of ptxas that cannot be passed on. After some it ends well without having looked at the module. */
static const struct {
    const char *name, *short_name, *reason;
} reserved[] = {
    {"--output-file", "-o", "no cubin is kept"},
    {"--help", "-h", "it would assemble nothing"},
    {"--version", "-V", "it would assemble nothing"},
    {"--list-version", "-version-ls", "it would assemble nothing"},
    {"--list-arch", "-arch-ls", "it would assemble nothing"},
    {"--input-as-string", "-ias", "inputs go before '--'"},
};

static bool read_architectures(Invocation *invocation, Assembler *assembler, const char *option,
                               const char *list) {
    if (assembler->architectures.count)
        usage_error(invocation, "the architecture is given twice; list them all in one --arch");
    else if (!architectures_parse(invocation->arena, list, &assembler->architectures))
        usage_error(invocation, "%s takes architectures such as sm_80,sm_90a, not '%s'", option, list);
    else
        return true;
    return false;
}

static bool is_option(const char *argument, const char *name, const char *short_name) {
    Text typed = ptxas_option_name(argument);
    return text_equals(typed, ptxas_option_name(name)) || text_equals(typed, ptxas_option_name(short_name));
}

/* The value of an option, such as a kernel's name, may be the name of a file by chance. */
static bool is_input(const char *argument, const char *previous) {
    if (*argument == '-')
        return !argument[1];
    return *previous == '-' ? text_ends_with(text_of(argument), TEXT(".ptx")) : names_an_input(argument);
}

/* NULL if ptxas may have the argument. */
static const char *objection_to(const char *argument, const char *previous) {
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (is_option(argument, reserved[i].name, reserved[i].short_name))
            return reserved[i].reason;
    return is_input(argument, previous) ? "inputs go before '--'" : NULL;
}

static bool read_argument(Invocation *invocation, Assembler *assembler, const char *argument,
                          const char *previous) {
    const char *objection = objection_to(argument, previous);
    if (assembler->front_end_only && is_option(argument, "--options-file", "-optf"))
        objection = "--quick makes no cubin to show that it did any work, so give the options themselves";
    if (objection)
        usage_error(invocation, "'%s' cannot be passed on to ptxas; %s", argument, objection);
    else if (is_option(argument, "--compile-only", "-c"))
        assembler->relocatable = true;
    else if (!assembler->strips_debug || !ptxas_option_is_for_debugging(text_of(argument)))
        VECTOR_PUSH(invocation->arena, &assembler->arguments, argument);
    return !objection;
}

/* A build's own flags for ptxas hold an -arch, which stands for --arch. */
static bool read_arguments(Invocation *invocation, Assembler *assembler) {
    const Strings *words = &invocation->passed_on;
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < words->count; i++) {
        const char *equals = strchr(words->items[i], '=');
        if (!is_option(words->items[i], "--gpu-name", "-arch"))
            is_valid = read_argument(invocation, assembler, words->items[i], i ? words->items[i - 1] : "");
        else if (equals)
            is_valid = read_architectures(invocation, assembler, "-arch", equals + 1);
        else
            is_valid =
                read_architectures(invocation, assembler, "-arch", ++i < words->count ? words->items[i] : "");
    }
    return is_valid;
}

bool assembler_read_options(Invocation *invocation, Assembler *assembler) {
    assembler->strips_debug = invocation->rewrite.strip_debug;
    bool is_valid =
        (!invocation->arch || read_architectures(invocation, assembler, "--arch", invocation->arch)) &&
        read_arguments(invocation, assembler);
    assembler->may_lift = !assembler->architectures.count;
    invocation->rewrite.build_is_relocatable = assembler->relocatable || invocation->link;
    Buffer line = {0};
    for_each_item (argument, &assembler->arguments)
        buffer_format(invocation->arena, &line, "%s ", *argument);
    invocation->rewrite.build_max_registers = recorded_max_registers(buffer_text(invocation->arena, &line));
    return is_valid;
}

void assembler_find(Invocation *invocation, Assembler *assembler, bool identifies) {
    Arena *arena = invocation->arena;
    Ptxas *ptxas = ptxas_find(arena, invocation->ptxas, &invocation->diagnostics);
    Cache *cache = ptxas && !invocation->no_cache ? cache_open(arena, &invocation->diagnostics) : NULL;
    if (!ptxas || ((identifies || cache) &&
                   !ptxas_identify(arena, ptxas, assembler->time_limit, &invocation->diagnostics)))
        return;
    assembler->ptxas = ptxas;
    assembler->meter = meter_new(arena, ptxas, invocation->jobs, cache);
}
