#include "tool/cli/options.h"

#include "tool/repack/gpus.h"
#include "tool/system/parallel.h"

#include <limits.h>
#include <stddef.h>
#include <stdlib.h>

enum {
    MAX_JOBS = 4096,
    REWRITING = COMMAND_REWRITE | COMMAND_CHECK | COMMAND_VERIFY | COMMAND_WRAP,
    REPACKING = COMMAND_REWRITE | COMMAND_CHECK,
    EVERY_COMMAND = INT_MAX,
};

static void *field_of(Invocation *invocation, const Option *option) {
    return (char *)invocation + option->field;
}

static const char *set_flag(Invocation *invocation, const Option *option, const char *value) {
    (void)value;
    *(bool *)field_of(invocation, option) = true;
    return NULL;
}

static const char *set_text(Invocation *invocation, const Option *option, const char *value) {
    *(const char **)field_of(invocation, option) = value;
    return NULL;
}

static const char *add_text(Invocation *invocation, const Option *option, const char *value) {
    Strings *list = field_of(invocation, option);
    VECTOR_PUSH(invocation->arena, list, value);
    return NULL;
}

/* What the library takes too. */
static const char *set_in_library(Invocation *invocation, const Option *option, const char *value) {
    const char *word =
        arena_format(invocation->arena, "%s%s%s", option_spelling(invocation->arena, option),
                     option->name && option->argument ? "=" : "", option->argument ? value : "");
    return options_set(invocation->arena, &invocation->rewrite, word);
}

static const char *set_jobs(Invocation *invocation, const Option *option, const char *value) {
    unsigned long jobs = value[strspn(value, "0123456789")] ? 0 : strtoul(value, NULL, 10);
    if (jobs < 1 || jobs > MAX_JOBS)
        return arena_format(invocation->arena, "-j takes a number from 1 to %d, not '%s'", MAX_JOBS, value);
    *(unsigned *)field_of(invocation, option) = (unsigned)jobs;
    return NULL;
}

static const char *add_gpus(Invocation *invocation, const Option *option, const char *value) {
    Architectures *gpus = field_of(invocation, option);
    bool is_valid = architectures_parse(invocation->arena, value, gpus);
    for_each_item (gpu, gpus)
        is_valid &= target_may_exist(*gpu);
    return is_valid ? NULL
                    : arena_format(invocation->arena, "--%s takes GPUs such as sm_80,sm_90, not '%s'",
                                   option->name, value);
}

static const char passes_help[] = "the passes to run: "
#define NAMED_PASS(name, bit, wanted) #name " "
#include "step/steps.def"
                                  "(default: all)";

#define BY(apply, field) apply, offsetof(Invocation, field)
#define FLAG(field) BY(set_flag, field)
#define LIBRARY set_in_library, 0
#define VALUE(field) BY(set_text, field)

/* In the order of the help. A name may have a row for each meaning, if no command takes two of them. */
const Option options[] = {
    {NULL, 'o', "PATH", COMMAND_REWRITE | COMMAND_FMT, "write to this file, or below this directory",
     VALUE(output)},
    {NULL, 'o', "FILE", COMMAND_TUNE, "write the contract to this file", VALUE(output)},
    {NULL, 'o', "DIR", COMMAND_EXTRACT, "write the modules into this directory", VALUE(output)},
    {"in-place", 0, NULL, COMMAND_REWRITE | COMMAND_FMT, "replace each input that changes", FLAG(in_place)},
    {"keep-going", 0, NULL, COMMAND_REWRITE | COMMAND_FMT, "write the modules that pass, even if others fail",
     FLAG(keep_going)},
    {"keep-going", 0, NULL, COMMAND_CHECK, "with --diff, show the modules that pass if others fail",
     FLAG(keep_going)},
    {"diff", 0, NULL, REWRITING | COMMAND_FMT, "print a unified diff, and write no PTX", FLAG(diff)},

    {"contract", 'c', "FILE", REWRITING | COMMAND_TUNE, "apply these rules; may be repeated",
     BY(add_text, contracts)},
    {"passes", 0, "LIST", REWRITING, passes_help, LIBRARY},
    {"raise-version", 0, NULL, REWRITING | COMMAND_TUNE,
     "raise .version to 9.0 where a new directive needs it", LIBRARY},
    {"whole-program", 0, NULL, REWRITING | COMMAND_TUNE, "assume that nothing outside the inputs calls them",
     LIBRARY},
    {"fold-clusters", 0, NULL, REWRITING, "fold cluster sizes too", LIBRARY},
    {"set-version", 0, "X.Y|min", REWRITING, "set .version; min is the lowest that will do", LIBRARY},
    {"set-target", 0, "sm_NN", REWRITING, "set .target", LIBRARY},
    {"strip-debug", 0, NULL, REWRITING, "remove debug information", LIBRARY},
    {"profile-generate", 0, NULL, REWRITING, "make kernels print their launches, for tune --profile",
     LIBRARY},

    {"profile", 0, "FILE", COMMAND_TUNE, "choose versions from this log; may be repeated",
     BY(add_text, profiles)},
    {"max-versions", 0, "N", COMMAND_TUNE, "with --profile, the most for one kernel (default: 4)",
     VALUE(max_versions)},
    {"allow-registers", 0, "N", COMMAND_TUNE, "let a count of .abi_preserve cost N more registers",
     VALUE(allow_registers)},

    {"link-only", 0, NULL, COMMAND_WRAP, "only check nvcc's device link; run other commands as they are",
     FLAG(link_only)},

    {"binaries", 0, NULL, EVERY_COMMAND & ~(COMMAND_FMT | COMMAND_WRAP),
     "below a directory, take the binaries with device code", FLAG(finds_binaries)},
    {"keep-arch", 0, "LIST", REPACKING, "in a binary, keep only the cubins for these GPUs",
     BY(add_gpus, binaries.keep)},
    {"add-arch", 0, "LIST", REPACKING, "in a binary, assemble the PTX for these GPUs",
     BY(add_gpus, binaries.add)},
    {"drop-stale", 0, NULL, REPACKING, "drop the cubins that cannot be rebuilt", FLAG(binaries.drop_stale)},
    {"keep-stale", 0, NULL, REPACKING, "leave those cubins as they are", FLAG(binaries.keep_stale)},
    {"ptxas", 0, "PATH", REPACKING, "in a binary, make cubins with this ptxas", VALUE(ptxas)},
    {"ptxas", 0, "PATH", COMMAND_VERIFY | COMMAND_TUNE,
     "the ptxas to run (default: $PTXAS, PATH, $CUDA_HOME)", VALUE(ptxas)},
    {"arch", 0, "LIST", COMMAND_VERIFY | COMMAND_TUNE, "assemble for these, not for the .target",
     VALUE(arch)},
    {"quick", 0, NULL, COMMAND_VERIFY, "run only the front end of ptxas", FLAG(quick)},
    {"link", 0, NULL, COMMAND_VERIFY, "link the modules with nvlink too", FLAG(link)},
    {"timeout", 0, "SECONDS", COMMAND_VERIFY, "fail a module on which ptxas takes longer", VALUE(timeout)},
    {"compare", 0, NULL, COMMAND_VERIFY, "show what the rewrite changes in the figures", FLAG(compare)},
    {"max-registers", 0, "N", COMMAND_VERIFY, "fail a function that uses more registers",
     VALUE(max_registers)},
    {"max-spill", 0, "BYTES", COMMAND_VERIFY, "fail a function that spills more", VALUE(max_spill)},
    {"baseline", 0, "FILE", COMMAND_VERIFY, "fail what is worse than in this --json report", VALUE(baseline)},
    {"fail-on", 0, "LIST", COMMAND_VERIFY, "what may not get worse (default: registers,spills)",
     VALUE(fail_on)},
    {"tolerance", 0, "PERCENT", COMMAND_VERIFY, "let this much growth over the baseline pass",
     VALUE(tolerance)},
    {"no-cache", 0, NULL, COMMAND_VERIFY | COMMAND_TUNE, "ask ptxas afresh, and keep nothing",
     FLAG(no_cache)},
    {"shard", 0, "K/N", COMMAND_VERIFY, "take the K-th of N even shares, from 1", VALUE(shard)},

    {"remarks", 0, NULL, REWRITING, "say what was changed, and why a read was left alone", LIBRARY},
    {NULL, 'W', "FLAG", REWRITING, "NAME, no-NAME, error, error=NAME or no-error=NAME", LIBRARY},
    {"json", 0, "FILE", REWRITING | COMMAND_INFO, "write a JSON report; - is standard output", VALUE(json)},
    {"junit", 0, "FILE", REWRITING, "write a JUnit report; - is standard output", VALUE(junit)},
    {"sarif", 0, "FILE", COMMAND_CHECK | COMMAND_VERIFY, "write the diagnostics as SARIF 2.1.0",
     VALUE(sarif)},
    {"markdown", 0, "FILE", COMMAND_VERIFY, "write totals and changes, for a pull request", VALUE(markdown)},
    {NULL, 'j', "N", REWRITING | COMMAND_FMT | COMMAND_INFO | COMMAND_TUNE,
     "run N jobs at once (default: the cores available)", BY(set_jobs, jobs)},
    {"help", 'h', NULL, EVERY_COMMAND, "show this help", FLAG(help)},
};

const size_t option_count = COUNT_OF(options);

void invocation_init(Invocation *invocation, Arena *arena, const Command *command, const char *program) {
    *invocation = (Invocation){.arena = arena,
                               .command = command,
                               .program = program,
                               .diagnostics = {.arena = arena, .policy = &invocation->rewrite.policy},
                               .rewrite.passes = PASSES_ALL,
                               .jobs = parallel_available_cores()};
}

const char *option_spelling(Arena *arena, const Option *option) {
    return option->name ? arena_format(arena, "--%s", option->name)
                        : arena_format(arena, "-%c", option->letter);
}
