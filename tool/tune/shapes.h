/* Which values of a kernel's launches are stable together. */
#ifndef TOOL_TUNE_SHAPES_H
#define TOOL_TUNE_SHAPES_H

#include "tool/tune/launches.h"

/* What knowing a column's value is worth. A column that is worth nothing never becomes a condition. */
typedef enum {
    WORTH_NOTHING = 0,
    WORTH_READ = 2,
    WORTH_BRANCH = 8,
    WORTH_LOOP = 40,
    WORTH_DIVISOR = 100
} Worth;

enum { USUAL_MOST_VERSIONS = 4 };

/* The conditions of one version. */
typedef struct {
    int64_t values[MAX_COLUMNS]; /* UNKNOWN_VALUE where there is no condition */
    double threads;              /* of the launches that meet them */
    double launch_share, thread_share;
} Shape;

typedef VECTOR(Shape) Shapes;

/* At most `most`, with the most threads first. No launch has two of them. */
Shapes common_shapes(Arena *arena, const Launches *launches, const Worth worths[MAX_COLUMNS], unsigned most);

#endif
