/* The contract that tune writes for counts of .abi_preserve. */
#include "tool/session/table.h"
#include "tool/tune/tune.h"

#include <inttypes.h>

static const Column columns[] = {
    {"count", true}, {"spill bytes", true}, {"registers", true}, {"verdict", false}};

static void add_row(Table *table, const char *count, Cost cost, const char *verdict) {
    static const char *const faults[] = {[FAULT_REFUSED] = "refused", [FAULT_CRASHED] = "ptxas crashed"};
    bool has_figures = !cost.fault;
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

static void write_evidence(Arena *arena, Buffer *out, const Finding *finding, unsigned allowed_rise) {
    buffer_format(arena, out, "\n# %s: %s\n", group_title(arena, finding->group),
                  finding->chosen
                      ? arena_format(arena, "%" PRIu64 " spill bytes, down from %" PRIu64,
                                     finding->chosen->cost.spill_bytes, finding->before.spill_bytes)
                  : finding->trade ? "no rule, as every count that gains takes more registers"
                                   : "no rule, as no count gains");
    Table table = TABLE_OF(arena, columns);
    add_row(&table, "input", finding->before, "");
    for_each_item (candidate, &finding->candidates)
        add_row(&table, arena_format(arena, "%u", candidate->count), candidate->cost,
                candidate == finding->chosen          ? "chosen"
                : candidate->cost.rise > allowed_rise ? "raises registers"
                                                      : "");
    table_print(&table, "#   ", out);
    if (finding->trade)
        buffer_format(arena, out,
                      "# With --allow-registers %u, the count %u would leave %" PRIu64 " spill bytes.\n",
                      finding->trade->cost.rise, finding->trade->count, finding->trade->cost.spill_bytes);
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

void findings_write(Arena *arena, Buffer *out, const Findings *findings, unsigned allowed_rise) {
    if (!findings->count)
        buffer_append(arena, out, TEXT("# The inputs have no device functions or indirect calls.\n"));
    for_each_item (finding, findings)
        if (!finding->obstacle)
            write_evidence(arena, out, finding, allowed_rise);
    write_untried(arena, out, findings);
}
