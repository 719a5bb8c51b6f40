/* The report of --markdown, in GitHub's dialect. */
#include "api/source_lines.h"
#include "base/utf8.h"
#include "tool/verify/changes.h"
#include "tool/verify/verify_report.h"

/* These keep it within the 65,536 characters of a comment, as a rule. */
enum { MAX_ROWS = 50, MAX_FINDINGS = 20, MAX_CELL_LENGTH = 160, MAX_FINDING_LENGTH = 480 };

/* As code, where no character has a meaning and no @name calls anyone, but for the ` that would end it and
 * the | that would end a cell. */
static void append_code(Arena *arena, Buffer *out, const char *string, size_t most, bool is_in_table) {
    buffer_append(arena, out, TEXT("`"));
    Text rest = text_of(string);
    for (size_t count = 0; rest.length && count < most; count++) {
        size_t length = utf8_length(rest);
        Text character = {rest.data, length};
        if (!length || (unsigned char)*rest.data < ' ' || *rest.data == '`')
            character = TEXT(UTF8_REPLACEMENT);
        else if (*rest.data == '|' && is_in_table)
            character = TEXT("\\|");
        buffer_append(arena, out, character);
        rest = text_after(rest, length ? length : 1);
    }
    buffer_append(arena, out, rest.length ? TEXT("...`") : TEXT("`"));
}

static void append_grid(Arena *arena, Buffer *out, Grid grid) {
    for (size_t i = 0; i < grid.cells.count; i++) {
        size_t column = i % grid.columns;
        buffer_append(arena, out, text_of(column ? " " : i ? "| " : "\n| "));
        if (i >= grid.columns && column >= grid.end_of_numbers)
            append_code(arena, out, grid.cells.items[i], MAX_CELL_LENGTH, true);
        else
            buffer_append(arena, out, text_of(grid.cells.items[i]));
        buffer_append(arena, out, text_of(column + 1 < grid.columns ? " |" : " |\n"));
        for (size_t k = 0; i + 1 == grid.columns && k <= grid.columns; k++)
            buffer_append(arena, out,
                          text_of(k == grid.columns              ? "|\n"
                                  : grid_holds_numbers(&grid, k) ? "| ---: "
                                                                 : "| --- "));
    }
}

static void append_changes(Arena *arena, Buffer *out, const Batch *batch, Against against) {
    static const char *const titles[] = {
        [AGAINST_INPUT] = "By the rewrite", [AGAINST_BASELINE] = "Since the baseline"};
    Changes changes = changes_of(arena, batch, against);
    if (against)
        buffer_format(arena, out, "\n%s, %s.\n", titles[against], changes_headline(arena, &changes));
    append_grid(arena, out, changes_totals(arena, &changes, against));
    append_grid(arena, out, changes_rows(arena, &changes, MAX_ROWS));
    if (changes.rows.count > MAX_ROWS)
        buffer_format(arena, out, "\nSmaller changes are left out: %zu.\n", changes.rows.count - MAX_ROWS);
}

typedef struct {
    Arena *arena;
    Buffer *out;
    size_t listed;
} Findings;

static void list_findings(Findings *findings, const Diagnostics *diagnostics, Severity severity) {
    for_each_item (item, &diagnostics->listed) {
        const Diagnostic *diagnostic = *item;
        const Note *origin = source_line_of(diagnostic);
        Location place = origin ? origin->location : diagnostic->location;
        if (diagnostic->severity != severity || findings->listed == MAX_FINDINGS)
            continue;
        buffer_format(findings->arena, findings->out, "%s- **%s** ", findings->listed++ ? "" : "\n",
                      severity_name(severity));
        append_code(findings->arena, findings->out,
                    arena_format(findings->arena, "%s%s%s%s", place.file ? place.file : "",
                                 place.line ? arena_format(findings->arena, ":%u", place.line) : "",
                                 place.file ? ": " : "", diagnostic->message),
                    MAX_FINDING_LENGTH, false);
        buffer_append(findings->arena, findings->out, TEXT("\n"));
    }
}

static void append_findings(Arena *arena, Buffer *out, const Batch *batch) {
    Findings findings = {arena, out, 0};
    size_t count = batch->diagnostics->errors + batch->diagnostics->warnings;
    for_each_reported_job (job, batch)
        count += job->diagnostics.errors + job->diagnostics.warnings;
    for (Severity severity = SEVERITY_ERROR; severity >= SEVERITY_WARNING; severity--) {
        list_findings(&findings, batch->diagnostics, severity);
        for_each_reported_job (job, batch)
            list_findings(&findings, &job->diagnostics, severity);
    }
    if (count > findings.listed)
        buffer_format(arena, out, "\nThe log has %zu more.\n", count - findings.listed);
}

static void append_verdict(Arena *arena, Buffer *out, const Batch *batch, Share shard) {
    size_t passed = 0, failed = 0, unchecked = 0;
    for_each_reported_job (job, batch)
        ++*(job_status(job) == STATUS_OK ? &passed : job_status(job) == STATUS_ERRORS ? &failed : &unchecked);
    buffer_format(arena, out, "### ptxrw verify%s: %s\n\nModules: %zu passed, %zu failed, %zu unchecked.\n",
                  shard.count ? arena_format(arena, ", shard %u of %u", shard.index + 1, shard.count) : "",
                  verdict_name(batch_status(batch)), passed, failed, unchecked);
}

Text verified_markdown(Arena *arena, const Batch *batch, void *context) {
    const Verification *verification = context;
    Buffer out = {0};
    append_verdict(arena, &out, batch, verification->shard);
    if (verification->budget.baseline)
        append_changes(arena, &out, batch, AGAINST_BASELINE);
    if (verification->compare || !verification->budget.baseline)
        append_changes(arena, &out, batch, verification->compare ? AGAINST_INPUT : AGAINST_NOTHING);
    append_findings(arena, &out, batch);
    return buffer_text(arena, &out);
}
