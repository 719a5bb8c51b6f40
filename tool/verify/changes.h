/* How the figures of a batch differ from earlier ones: totals, and the rows that changed. */
#ifndef TOOL_VERIFY_CHANGES_H
#define TOOL_VERIFY_CHANGES_H

#include "tool/verify/trial.h"

typedef enum { AGAINST_NOTHING, AGAINST_INPUT, AGAINST_BASELINE } Against;

typedef struct {
    const char *module;
    Target architecture;
    const FunctionUsage *now, *before;
    size_t order;
} ChangedRow;

/* Over the functions that have the figure on both sides. */
typedef struct {
    uint64_t now, before;
    size_t count, better, worse;
} Total;

typedef struct {
    size_t compared, unmatched; /* functions, once for each architecture */
    Total totals[FIGURE_COUNT];
    VECTOR(ChangedRow) rows; /* the largest change first */
} Changes;

/* Against nothing, each function stands for its own past. */
Changes changes_of(Arena *arena, const Batch *batch, Against against);

/* The first row holds the headings, and no cell is empty. */
typedef struct {
    size_t columns;
    size_t first_number, end_of_numbers; /* the columns after these hold the user's own text */
    Strings cells;
} Grid;

static inline bool grid_holds_numbers(const Grid *grid, size_t column) {
    return column >= grid->first_number && column < grid->end_of_numbers;
}

/* Occupancy and the largest block are means, and the others sums. */
Grid changes_totals(Arena *arena, const Changes *changes, Against against);
/* A column for each figure that changed somewhere, then the architecture, the module and the function. */
Grid changes_rows(Arena *arena, const Changes *changes, size_t most);
/* "2 of 40 functions changed". */
const char *changes_headline(Arena *arena, const Changes *changes);

/* What --compare prints. */
Text changes_text(Arena *arena, const Batch *batch);

#endif
