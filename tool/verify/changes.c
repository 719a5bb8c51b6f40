#include "tool/verify/changes.h"

#include "tool/session/table.h"
#include "tool/toolchain/tool_diagnostics.h"
#include "tool/verify/figure_words.h"

#include <inttypes.h>
#include <stdlib.h>

/* What a unit of each figure counts for when rows are ranked: roughly, in instructions. */
static const double weights[FIGURE_COUNT] = {1, 0.25, 0.25, 1.0 / 64, 1.0 / 256, 1, 4, 0.125};

static bool is_on_both_sides(const ChangedRow *row, Figure figure) {
    return usage_has(row->now, figure) && usage_has(row->before, figure);
}

static double size_of(const ChangedRow *row) {
    double size = 0;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (is_on_both_sides(row, figure))
            size += weights[figure] *
                    (double)llabs((long long)row->now->figures[figure] - row->before->figures[figure]);
    return size;
}

static int largest_first(const void *a, const void *b) {
    const ChangedRow *first = a, *second = b;
    double difference = size_of(second) - size_of(first);
    return difference ? (difference > 0) - (difference < 0)
                      : (first->order > second->order) - (first->order < second->order);
}

static void add_row(Arena *arena, Changes *changes, ChangedRow row) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!is_on_both_sides(&row, figure))
            continue;
        uint32_t now = row.now->figures[figure], before = row.before->figures[figure];
        Total *total = &changes->totals[figure];
        total->count++;
        total->now += now;
        total->before += before;
        total->worse += figure_is_worse(figure, now, before);
        total->better += figure_is_worse(figure, before, now);
    }
    row.order = changes->compared++;
    if (size_of(&row) > 0)
        VECTOR_PUSH(arena, &changes->rows, row);
}

static void add_trial(Arena *arena, Changes *changes, const Job *job, const Trial *trial, Against against) {
    const Usage *pasts[] = {&trial->usage, &trial->before, &trial->in_baseline};
    for_each_item (function, &trial->usage) {
        const FunctionUsage *before = usage_find(pasts[against], function->name);
        if (before)
            add_row(arena, changes, (ChangedRow){job->unit->name, trial->architecture, function, before, 0});
        changes->unmatched += !before;
    }
}

Changes changes_of(Arena *arena, const Batch *batch, Against against) {
    Changes changes = {0};
    for_each_reported_job (job, batch) {
        const Verified *verified = job->result;
        if (verified)
            for_each_item (trial, &verified->trials)
                add_trial(arena, &changes, job, trial, against);
    }
    if (changes.rows.count)
        qsort(changes.rows.items, changes.rows.count, sizeof(ChangedRow), largest_first);
    return changes;
}

static void add_cell(Arena *arena, Grid *grid, const char *cell) {
    VECTOR_PUSH(arena, &grid->cells, *cell ? cell : "-");
}

static const char *total_text(Arena *arena, Figure figure, uint64_t sum, size_t count) {
    if (figure < FIGURE_OCCUPANCY)
        return arena_format(arena, "%" PRIu64, sum);
    return arena_format(arena, figure == FIGURE_OCCUPANCY ? "%.1f%%" : "%.0f", (double)sum / (double)count);
}

static const char *growth_text(Arena *arena, const Total *total) {
    if (total->now == total->before || !total->before)
        return "";
    return arena_format(arena, "%+.1f%%", 100 * ((double)total->now / (double)total->before - 1));
}

Grid changes_totals(Arena *arena, const Changes *changes, Against against) {
    static const char *const headings[] = {"total", "now", "before", "change", "better", "worse"};
    static const size_t compared_order[] = {0, 2, 1, 3, 4, 5};
    size_t columns = against ? COUNT_OF(headings) : 2;
    Grid grid = {.columns = columns, .first_number = 1, .end_of_numbers = columns};
    for (size_t i = 0; changes->compared && i < grid.columns; i++)
        add_cell(arena, &grid, headings[against ? compared_order[i] : i]);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const Total *total = &changes->totals[figure];
        if (!total->count)
            continue;
        const char *cells[] = {
            arena_format(arena, figure < FIGURE_OCCUPANCY ? "%s" : "mean %s", figure_words[figure].heading),
            total_text(arena, figure, total->now, total->count),
            total_text(arena, figure, total->before, total->count),
            growth_text(arena, total),
            arena_format(arena, "%zu", total->better),
            arena_format(arena, "%zu", total->worse)};
        for (size_t i = 0; i < grid.columns; i++)
            add_cell(arena, &grid, cells[against ? compared_order[i] : i]);
    }
    return grid;
}

static bool changed_somewhere(const Changes *changes, Figure figure) {
    return changes->totals[figure].better || changes->totals[figure].worse;
}

static const char *change_text(Arena *arena, const ChangedRow *row, Figure figure) {
    const char *now = figure_text(arena, row->now, figure);
    if (!is_on_both_sides(row, figure) || row->now->figures[figure] == row->before->figures[figure])
        return now;
    return arena_format(arena, "%s -> %s", figure_text(arena, row->before, figure), now);
}

Grid changes_rows(Arena *arena, const Changes *changes, size_t most) {
    Grid grid = {0};
    if (!changes->rows.count)
        return grid;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (changed_somewhere(changes, figure))
            add_cell(arena, &grid, figure_words[figure].heading);
    grid.end_of_numbers = grid.cells.count;
    add_cell(arena, &grid, "arch");
    add_cell(arena, &grid, "module");
    add_cell(arena, &grid, "function");
    grid.columns = grid.cells.count;
    for (size_t i = 0; i < changes->rows.count && i < most; i++) {
        const ChangedRow *row = &changes->rows.items[i];
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (changed_somewhere(changes, figure))
                add_cell(arena, &grid, change_text(arena, row, figure));
        add_cell(arena, &grid, arena_format(arena, "%s", target_name(row->architecture).text));
        add_cell(arena, &grid, row->module);
        add_cell(arena, &grid, name_as_written(arena, row->now->name));
    }
    return grid;
}

const char *changes_headline(Arena *arena, const Changes *changes) {
    return arena_format(arena, "%zu of %zu function%s changed%s", changes->rows.count, changes->compared,
                        changes->compared == 1 ? "" : "s",
                        changes->unmatched
                            ? arena_format(arena, "; %zu more had no earlier figures", changes->unmatched)
                            : "");
}

static void print_grid(Arena *arena, Buffer *out, Grid grid) {
    if (!grid.cells.count)
        return;
    Column *columns = ARENA_ARRAY(arena, Column, grid.columns);
    for (size_t i = 0; i < grid.columns; i++)
        columns[i] = (Column){grid.cells.items[i], grid_holds_numbers(&grid, i)};
    Table table = {arena, columns, grid.columns, {0}};
    for (size_t i = grid.columns; i < grid.cells.count; i++)
        table_add(&table, grid.cells.items[i]);
    table_print(&table, "  ", out);
    buffer_append(arena, out, TEXT("\n"));
}

Text changes_text(Arena *arena, const Batch *batch) {
    Changes changes = changes_of(arena, batch, AGAINST_INPUT);
    Buffer out = {0};
    buffer_format(arena, &out, "%s\n", changes_headline(arena, &changes));
    print_grid(arena, &out, changes_totals(arena, &changes, AGAINST_INPUT));
    print_grid(arena, &out, changes_rows(arena, &changes, SIZE_MAX));
    return buffer_text(arena, &out);
}
