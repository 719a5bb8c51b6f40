#include "tool/batch/transaction.h"
#include "tool/session/file_guess.h"
#include "tool/session/session.h"
#include "tool/session/table.h"
#include "tool/tune/tune.h"
#include "tool/verify/assembler_options.h"

#include <inttypes.h>

static const Column columns[] = {
    {"count", true}, {"spill bytes", true}, {"registers", true}, {"verdict", false}};

static void add_row(Table *table, const char *count, Cost cost, const char *verdict) {
    static const char *const faults[] = {[FAULT_REGISTERS] = "raises registers",
                                         [FAULT_REFUSED] = "refused",
                                         [FAULT_CRASHED] = "ptxas crashed"};
    bool has_figures = cost.fault <= FAULT_REGISTERS;
    table_add(table, count);
    table_add(table, has_figures ? arena_format(table->arena, "%" PRIu64, cost.spill_bytes) : "");
    table_add(table, has_figures ? arena_format(table->arena, "%u", cost.registers) : "");
    table_add(table, cost.fault ? faults[cost.fault] : verdict);
}

static const char *group_title(Arena *arena, const Group *group) {
    const char *first = NULL;
    size_t others = 0;
    for_each_item (member, &group->members) {
        others += first && member->rule;
        first = first ? first : member->rule;
    }
    return others ? arena_format(arena, "%s and %zu more", first, others) : first;
}

static void write_evidence(Arena *arena, Buffer *out, const Finding *finding) {
    buffer_format(arena, out, "\n# %s: %s\n", group_title(arena, finding->group),
                  finding->chosen
                      ? arena_format(arena, "%" PRIu64 " spill bytes, down from %" PRIu64,
                                     finding->chosen->cost.spill_bytes, finding->before.spill_bytes)
                      : "no rule, as no count gains");
    Table table = TABLE_OF(arena, columns);
    add_row(&table, "input", finding->before, "");
    for_each_item (candidate, &finding->candidates)
        add_row(&table, arena_format(arena, "%u", candidate->count), candidate->cost,
                candidate == finding->chosen ? "chosen" : "");
    table_print(&table, "#   ", out);
    if (finding->chosen)
        group_write_rules(arena, out, finding->group, finding->chosen->count);
}

static void write_untried(Arena *arena, Buffer *out, const Findings *findings) {
    const char *heading = "\n# Not tried:\n";
    for_each_item (finding, findings)
        if (finding->obstacle) {
            buffer_format(arena, out, "%s#   %s: %s\n", heading, group_title(arena, finding->group),
                          finding->obstacle);
            heading = "";
        }
}

/* The rules of -c come first, so that the result stands alone. */
static Text contract_text(const Invocation *invocation, const Ptxas *ptxas, const Findings *findings) {
    Arena *arena = invocation->arena;
    Buffer out = {0};
    for_each_item (source, &invocation->contract_sources) {
        Text text = {(*source)->text, (*source)->size};
        buffer_append(arena, &out, text);
        buffer_append(arena, &out, text_of(text_ends_with(text, TEXT("\n")) ? "\n" : "\n\n"));
    }
    buffer_format(arena, &out, "# From ptxrw tune, with ptxas %s. It measures spills, not time.\n",
                  ptxas->release);
    if (invocation->rewrite.raise_version)
        buffer_append(arena, &out, TEXT("# Apply it with --raise-version.\n"));
    if (invocation->rewrite.whole_program)
        buffer_append(arena, &out,
                      TEXT("# It holds only while nothing outside these inputs calls into them.\n"));
    if (!findings->count)
        buffer_append(arena, &out, TEXT("# The inputs have no device functions or indirect calls.\n"));
    for_each_item (finding, findings)
        if (!finding->obstacle)
            write_evidence(arena, &out, finding);
    write_untried(arena, &out, findings);
    return buffer_text(arena, &out);
}

static Status run(Invocation *invocation) {
    const char *output = invocation->output ? invocation->output : "-";
    Assembler assembler = {0};
    if (!assembler_read_options(invocation, &assembler))
        return STATUS_USAGE;
    if (holds_code(output))
        return usage_error(invocation, "-o names the contract to write, and '%s' holds code", output);
    Batch batch = session_open_batch(invocation);
    if (batch.units.count) {
        assembler_find(invocation, &assembler, true);
        Findings findings = tune_run(&batch, &assembler, invocation->contract_sources.items,
                                     invocation->contract_sources.count);
        if (batch_status(&batch) == STATUS_OK) {
            Text text = contract_text(invocation, assembler.ptxas, &findings);
            write_whole_file(output, &text, 1, batch.diagnostics);
        }
    }
    return session_close_batch(invocation, &batch, NULL);
}

const Command command_tune = {
    .name = "tune",
    .bit = COMMAND_TUNE,
    .operands = "[INPUT]... [-- PTXAS_ARGS]",
    .summary = "measure .abi_preserve counts with ptxas and print a contract",
    .description = "For each group of functions and prototypes that must share a contract, takes the\n"
                   "count with the fewest spills that raises no kernel's registers. The rules of -c\n"
                   "are kept, and the evidence is in comments. This measures spills, not time.\n",
    .example = "ptxrw tune --whole-program kernels/ -o app.contract\n",
    .run = run,
    .passes_on = true,
};
