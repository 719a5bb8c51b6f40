#include "tool/session/listing.h"
#include "tool/session/session.h"
#include "tool/verify/assembler_options.h"
#include "tool/verify/baseline.h"
#include "tool/verify/shard.h"
#include "tool/verify/verify_report.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SHARDS = 4096, MAX_COUNT_DIGITS = 9 };

typedef struct {
    uint32_t number, count; /* from 1 */
} Shard;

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

static bool parse_shard(const char *value, Shard *shard) {
    const char *slash = strchr(value, '/');
    return slash && parse_count((Text){value, (size_t)(slash - value)}, &shard->number) &&
           parse_count(text_of(slash + 1), &shard->count) && shard->number >= 1 &&
           shard->number <= shard->count && shard->count <= MAX_SHARDS;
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

static Status read_options(Invocation *invocation, Verification *verification, Shard *shard) {
    Budget *budget = &verification->budget;
    if (!assembler_read_options(invocation, &verification->assembler))
        return STATUS_USAGE;
    if (!parse_limit(invocation->max_registers, &budget->max_registers))
        return usage_error(invocation, "--max-registers takes a count, not '%s'", invocation->max_registers);
    if (!parse_limit(invocation->max_spill, &budget->max_spill))
        return usage_error(invocation, "--max-spill takes a count of bytes, not '%s'", invocation->max_spill);
    if (invocation->timeout && !parse_seconds(invocation->timeout, &verification->assembler.time_limit))
        return usage_error(invocation, "--timeout takes seconds, more than 0, not '%s'", invocation->timeout);
    if (invocation->shard && !parse_shard(invocation->shard, shard))
        return usage_error(invocation, "--shard takes K/N, with K from 1 to N and N at most %d, not '%s'",
                           MAX_SHARDS, invocation->shard);
    if (invocation->quick && needs_code(invocation))
        return usage_error(invocation, "%s needs machine code, and --quick makes none; drop one of them",
                           needs_code(invocation));
    if (invocation->link && invocation->shard)
        return usage_error(invocation, "--link needs every module, so it cannot go with --shard");
    return STATUS_OK;
}

/* To ask ptxas for its release would add a tenth to the time of one small module. */
static bool needs_release(const Invocation *invocation, const Batch *batch, const Assembler *assembler) {
    return invocation->json || invocation->compare || invocation->link || batch->units.count > 1 ||
           assembler_runs(assembler) > 1;
}

static Status run(Invocation *invocation) {
    Verification verification = {.assembler.front_end_only = invocation->quick,
                                 .compare = invocation->compare,
                                 .link = invocation->link,
                                 .wants_diff = invocation->diff};
    Shard shard = {0};
    if (read_options(invocation, &verification, &shard) != STATUS_OK)
        return STATUS_USAGE;
    Batch batch = session_open_batch(invocation);
    if (invocation->baseline)
        verification.budget.baseline = baseline_read(batch.arena, invocation->baseline, batch.diagnostics);
    if (batch.units.count && (!invocation->baseline || verification.budget.baseline)) {
        assembler_find(invocation, &verification.assembler,
                       needs_release(invocation, &batch, &verification.assembler));
        if (shard.count)
            batch.selected = shard_select(batch.arena, &batch.units, shard.number - 1, shard.count);
        verify_run(&batch, &verification);
    }
    return listing_close(invocation, &batch, verified_print,
                         &(ReportDetails){verified_describe, &verification});
}

const Command command_verify = {
    .name = "verify",
    .bit = COMMAND_VERIFY,
    .operands = "[INPUT]... [-- PTXAS_ARGS]",
    .summary = "rewrite in memory, assemble with ptxas and report what it did",
    .description = "Each module passes, fails, or cannot be checked (exit 3). The messages of ptxas\n"
                   "appear at the input's own lines, and each function's registers, spills and stack\n"
                   "are listed. ptxas is found by --ptxas, $PTXAS, PATH, then $CUDA_HOME.\n",
    .example = "ptxrw verify -c app.contract kernels/ --compare --junit report.xml\n",
    .run = run,
    .passes_on = true,
    .sums_up = true,
};
