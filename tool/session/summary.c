#include "tool/session/summary.h"

#include "tool/session/terminal.h"

typedef struct {
    size_t modules, changed, errors, warnings;
    RewriteCounts counts;
} Totals;

static Totals totals_of(const Batch *batch) {
    Totals totals = {.errors = batch->diagnostics->errors, .warnings = batch->diagnostics->warnings};
    for (size_t i = 0; i < batch->units.count; i++) {
        const Job *job = &batch->jobs[i];
        if (!batch_selects(batch, i))
            continue;
        totals.modules++;
        totals.changed += job->changed;
        totals.errors += job->diagnostics.errors;
        totals.warnings += job->diagnostics.warnings;
        totals.counts.directives_inserted += job->counts.directives_inserted;
        totals.counts.reads_folded += job->counts.reads_folded;
        totals.counts.versions_added += job->counts.versions_added;
    }
    return totals;
}

static void append_count(Arena *arena, Buffer *line, size_t count, const char *noun, const char *rest) {
    buffer_format(arena, line, "%zu %s%s%s", count, noun, count == 1 ? "" : "s", rest);
}

static void append_cubins(Arena *arena, Buffer *line, const CubinCounts *cubins) {
    const struct {
        size_t count;
        const char *fate;
    } parts[] = {{cubins->rebuilt, " rebuilt, "},
                 {cubins->added, " added, "},
                 {cubins->dropped, " dropped, "},
                 {cubins->left_stale, " left stale, "}};
    size_t before = line->count;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count)
            append_count(arena, line, parts[i].count, "cubin", parts[i].fate);
    if (line->count == before && cubins->is_asked_for)
        buffer_append(arena, line, TEXT("no cubin changed, "));
}

void summary_show(const Batch *batch) {
    Arena *arena = batch->arena;
    Totals totals = totals_of(batch);
    Buffer line = {0};
    buffer_append(arena, &line, TEXT("ptxrw: "));
    if (totals.modules || !batch->cubins.is_asked_for)
        append_count(arena, &line, totals.modules, "module", ", ");
    if (batch->parse_only) {
        buffer_format(arena, &line, "%zu reformatted, ", totals.changed);
    } else if (totals.modules || !batch->cubins.is_asked_for) {
        append_count(arena, &line, totals.counts.directives_inserted, "directive", " inserted, ");
        append_count(arena, &line, totals.counts.reads_folded, "read", " folded, ");
        if (totals.counts.versions_added)
            append_count(arena, &line, totals.counts.versions_added, "version", " added, ");
    }
    append_cubins(arena, &line, &batch->cubins);
    if (totals.warnings)
        append_count(arena, &line, totals.warnings, "warning", ", ");
    append_count(arena, &line, totals.errors, "error", batch->outcome ? "; " : "");
    buffer_format(arena, &line, "%s\n", batch->outcome ? batch->outcome : "");
    terminal_print(buffer_text(arena, &line));
}
