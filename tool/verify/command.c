#include "tool/batch/transaction.h"
#include "tool/session/listing.h"
#include "tool/session/session.h"
#include "tool/verify/assembler_options.h"
#include "tool/verify/baseline.h"
#include "tool/verify/changes.h"
#include "tool/verify/verify_report.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SHARDS = 4096, MAX_COUNT_DIGITS = 9 };

static bool parse_count(Text text, uint32_t *count) {
    *count = (uint32_t)strtoul(text.data, NULL, 10);
    return text.length && text.length <= MAX_COUNT_DIGITS && strspn(text.data, "0123456789") == text.length;
}

static bool parse_limit(const char *value, uint32_t *limit) {
    *limit = NO_LIMIT;
    return !value || parse_count(text_of(value), limit);
}

static bool parse_seconds(const char *value, double *seconds) {
    char *end;
    *seconds = strtod(value, &end);
    return *seconds > 0 && isfinite(*seconds) && (!*end || !strcmp(end, "s"));
}

static bool parse_shard(const char *value, Share *shard) {
    const char *slash = strchr(value, '/');
    return slash && parse_count((Text){value, (size_t)(slash - value)}, &shard->index) &&
           parse_count(text_of(slash + 1), &shard->count) && --shard->index < shard->count &&
           shard->count <= MAX_SHARDS;
}

static bool parse_percent(const char *value, double *percent) {
    const char *end = value + strspn(value, "0123456789.");
    char *parsed;
    *percent = strtod(value, &parsed);
    return parsed == end && end > value && isfinite(*percent) && (!*end || !strcmp(end, "%"));
}

static Status read_baseline_options(Invocation *invocation, Budget *budget) {
    const char *problem = budget_watch(invocation->arena, budget,
                                       invocation->fail_on ? invocation->fail_on : "registers,spills");
    if (problem)
        return usage_error(invocation, "--fail-on %s", problem);
    if (invocation->tolerance && !parse_percent(invocation->tolerance, &budget->tolerance))
        return usage_error(invocation, "--tolerance takes a percentage such as 5 or 2.5, not '%s'",
                           invocation->tolerance);
    if ((invocation->fail_on || invocation->tolerance) && !invocation->baseline)
        return usage_error(invocation, "%s says how to compare with a baseline; name one with --baseline",
                           invocation->fail_on ? "--fail-on" : "--tolerance");
    return STATUS_OK;
}

static const char *needs_code(const Invocation *invocation) {
    const struct {
        bool is_given;
        const char *name;
    } dependent[] = {{invocation->link, "--link"},
                     {invocation->compare, "--compare"},
                     {invocation->max_registers, "--max-registers"},
                     {invocation->max_spill, "--max-spill"},
                     {invocation->baseline, "--baseline"}};
    for (size_t i = 0; i < COUNT_OF(dependent); i++)
        if (dependent[i].is_given)
            return dependent[i].name;
    return NULL;
}

static Status read_options(Invocation *invocation, Verification *verification) {
    Budget *budget = &verification->budget;
    if (!assembler_read_options(invocation, &verification->assembler))
        return STATUS_USAGE;
    if (!parse_limit(invocation->max_registers, &budget->max_registers))
        return usage_error(invocation, "--max-registers takes a count, not '%s'", invocation->max_registers);
    if (!parse_limit(invocation->max_spill, &budget->max_spill))
        return usage_error(invocation, "--max-spill takes a count of bytes, not '%s'", invocation->max_spill);
    if (invocation->timeout && !parse_seconds(invocation->timeout, &verification->assembler.time_limit))
        return usage_error(invocation, "--timeout takes seconds, more than 0, not '%s'", invocation->timeout);
    if (invocation->shard && !parse_shard(invocation->shard, &verification->shard))
        return usage_error(invocation, "--shard takes K/N, with K from 1 to N and N at most %d, not '%s'",
                           MAX_SHARDS, invocation->shard);
    if (invocation->quick && needs_code(invocation))
        return usage_error(invocation, "%s needs machine code, and --quick makes none; drop one of them",
                           needs_code(invocation));
    if (invocation->link && invocation->shard)
        return usage_error(invocation, "--link needs every module, so it cannot go with --shard");
    return read_baseline_options(invocation, budget);
}

/* To ask ptxas for its release would add a tenth to the time of one small module. */
static bool needs_release(const Invocation *invocation, const Batch *batch, const Assembler *assembler) {
    return invocation->json || invocation->markdown || invocation->compare || invocation->link ||
           batch->units.count > 1 || batch->units.items[0].input->container || invocation->shard ||
           assembler_runs(assembler) > 1;
}

static void print_comparison(const Invocation *invocation, Batch *batch) {
    batch_show_diagnostics(batch);
    if (!invocation->compare || invocation->diff || reports_use_stdout(invocation) || !batch->jobs)
        return;
    Text text = changes_text(batch->arena, batch);
    write_whole_file("-", &text, 1, batch->diagnostics);
}

static Status run(Invocation *invocation) {
    Verification verification = {.assembler.front_end_only = invocation->quick,
                                 .compare = invocation->compare,
                                 .link = invocation->link,
                                 .wants_diff = invocation->diff};
    if (read_options(invocation, &verification) != STATUS_OK)
        return STATUS_USAGE;
    Batch batch = session_open_batch(invocation);
    if (invocation->baseline)
        verification.budget.baseline = baseline_read(batch.arena, invocation->baseline, batch.diagnostics);
    verification.budget.contract = batch.options.contract;
    if (batch.inputs.files.count && (!invocation->baseline || verification.budget.baseline)) {
        if (batch.units.count)
            assembler_find(invocation, &verification.assembler,
                           needs_release(invocation, &batch, &verification.assembler));
        verify_run(&batch, &verification);
    }
    print_comparison(invocation, &batch);
    return listing_close(
        invocation, &batch, verified_print,
        &(ReportDetails){verified_describe, &verification, verified_cases, verified_markdown});
}

const Command command_verify = {
    .name = "verify",
    .bit = COMMAND_VERIFY,
    .operands = "[INPUT]... [-- PTXAS_ARGS]",
    .summary = "rewrite in memory, assemble with ptxas and report what it did",
    .description = "Each module passes, fails, or cannot be checked (exit 3). The messages of ptxas\n"
                   "appear at the input's own lines, and each function's registers, spills, stack,\n"
                   "instructions and occupancy are listed and held to its budget. Only kernels that\n"
                   "changed go to ptxas, which is found by --ptxas, $PTXAS, PATH, then $CUDA_HOME.\n",
    .example = "ptxrw verify -c app.contract kernels/ --compare --junit report.xml\n",
    .run = run,
    .passes_on = true,
    .sums_up = true,
};
