#include "contract/launch.h"
#include "ir/launch_bounds.h"
#include "tool/batch/transaction.h"
#include "tool/session/file_guess.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/system/interrupt.h"
#include "tool/tune/by_profile.h"
#include "tool/tune/tune.h"
#include "tool/verify/assembler_options.h"

#include <stdlib.h>

typedef struct {
    const char *output;
    unsigned most_versions, allowed_rise;
} Choices;

static void read_number(Invocation *invocation, const char *option, const char *text, unsigned lowest,
                        unsigned highest, unsigned *number) {
    if (!text)
        return;
    unsigned long value = strtoul(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || value < lowest || value > highest)
        usage_error(invocation, "%s takes a number from %u to %u, not '%s'", option, lowest, highest, text);
    *number = (unsigned)value;
}

static void check_logs(Invocation *invocation, const char *output) {
    const Strings *operands = &invocation->operands;
    if (invocation->allow_registers)
        usage_error(invocation,
                    "--allow-registers is for counts of .abi_preserve, which --profile does not tune");
    if (!operands->count && strings_have(&invocation->profiles, "-"))
        usage_error(invocation, "name the program, library or PTX that printed the log");
    else if (strings_have(&invocation->profiles, "-") &&
             (strings_have(operands, "-") || strings_have(operands, "@-") ||
              strings_have(&invocation->contracts, "-")))
        usage_error(invocation, "the log and another file would both come from standard input; name a file");
    for_each_item (log, &invocation->profiles)
        if (!path_is_standard_output(output) && paths_are_same_file(*log, output))
            usage_error(invocation, "-o would overwrite the log %s; choose another file", output);
}

static bool read_choices(Invocation *invocation, Choices *choices) {
    *choices = (Choices){invocation->output ? invocation->output : "-", USUAL_MOST_VERSIONS, 0};
    read_number(invocation, "--max-versions", invocation->max_versions, 1, MAX_VERSIONS,
                &choices->most_versions);
    read_number(invocation, "--allow-registers", invocation->allow_registers, 0, MAX_THREAD_REGISTERS,
                &choices->allowed_rise);
    if (invocation->profiles.count)
        check_logs(invocation, choices->output);
    else if (invocation->max_versions)
        usage_error(invocation, "--max-versions needs a log to choose from; give --profile FILE");
    if (holds_code(choices->output))
        usage_error(invocation, "-o names the contract to write, and '%s' holds code", choices->output);
    return !invocation->diagnostics.errors;
}

/* The rules of -c come first, so that the result stands alone. */
static void write_heading(const Invocation *invocation, Buffer *out, const Ptxas *ptxas) {
    Arena *arena = invocation->arena;
    for_each_item (source, &invocation->contract_sources) {
        Text text = {(*source)->text, (*source)->size};
        buffer_append(arena, out, text);
        buffer_append(arena, out, text_of(text_ends_with(text, TEXT("\n")) ? "\n" : "\n\n"));
    }
    buffer_format(arena, out, "# From ptxrw tune, with ptxas %s. It measures %s, not time.\n", ptxas->release,
                  invocation->profiles.count ? "instructions" : "spills");
    if (invocation->rewrite.raise_version)
        buffer_append(arena, out, TEXT("# Apply it with --raise-version.\n"));
    if (invocation->rewrite.whole_program)
        buffer_append(arena, out,
                      TEXT("# It holds only while nothing outside these inputs calls into them.\n"));
}

static bool went_well(const Batch *batch) {
    return batch_status(batch) == STATUS_OK && !interrupt_pending();
}

static void tune_versions(Invocation *invocation, Batch *batch, const Bench *bench, const Choices *choices,
                          Buffer *out) {
    if (!bench->assembler->ptxas)
        return;
    ProfileFindings findings = tune_by_profile(batch, bench, &invocation->profiles, choices->most_versions);
    if (went_well(batch))
        profile_findings_write(batch->arena, out, &findings);
    profile_findings_release(&findings);
}

static void tune_counts(Batch *batch, const Bench *bench, const Choices *choices, Buffer *out) {
    Findings findings = tune_run(batch, bench, choices->allowed_rise);
    if (went_well(batch))
        findings_write(batch->arena, out, &findings, choices->allowed_rise);
}

static Status run(Invocation *invocation) {
    Choices choices;
    Assembler assembler = {0};
    if (!assembler_read_options(invocation, &assembler) || !read_choices(invocation, &choices))
        return STATUS_USAGE;
    Batch batch = session_open_batch(invocation);
    if (!batch.units.count) {
        if (!batch.diagnostics->errors)
            diagnose_as(batch.diagnostics,
                        invocation->profiles.count ? DIAGNOSTIC_PROFILE : DIAGNOSTIC_BINARY, SEVERITY_ERROR,
                        NOWHERE, "the inputs hold no PTX to measure; embed it, as nvcc -arch=sm_NN does");
        return session_close_batch(invocation, &batch, NULL);
    }
    assembler_find(invocation, &assembler, true);
    Bench bench = {&assembler, &batch.options, invocation->contract_sources.items,
                   invocation->contract_sources.count};
    Buffer heading = {0}, rules = {0};
    if (invocation->profiles.count)
        tune_versions(invocation, &batch, &bench, &choices, &rules);
    else
        tune_counts(&batch, &bench, &choices, &rules);
    if (assembler.ptxas && went_well(&batch)) {
        write_heading(invocation, &heading, assembler.ptxas);
        const Text pieces[] = {buffer_text(batch.arena, &heading), buffer_text(batch.arena, &rules)};
        write_whole_file(choices.output, pieces, COUNT_OF(pieces), batch.diagnostics);
    }
    return session_close_batch(invocation, &batch, NULL);
}

const Command command_tune = {
    .name = "tune",
    .bit = COMMAND_TUNE,
    .operands = "[INPUT]... [-- PTXAS_ARGS]",
    .summary = "measure versions or .abi_preserve counts with ptxas and print a contract",
    .description = "With --profile, gives each kernel a version for its common launches, where that pays.\n"
                   "Otherwise, for each group of functions and prototypes that must share a contract, takes\n"
                   "the count with the fewest spills that raises no kernel's registers. The rules of -c are\n"
                   "kept, and the evidence is in comments. This measures code, not time.\n",
    .example = "ptxrw tune --profile run.log app -o app.contract\n",
    .run = run,
    .passes_on = true,
};
