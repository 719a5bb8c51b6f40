/* Text in aligned columns. The last column may be of any width, so names go there. */
#ifndef TOOL_SESSION_TABLE_H
#define TOOL_SESSION_TABLE_H

#include "base/vector.h"

typedef struct {
    const char *heading;
    bool is_number; /* aligned to the right */
} Column;

/* Set all but `cells`. */
typedef struct {
    Arena *arena;
    const Column *columns;
    size_t column_count;
    VECTOR(const char *) cells;
} Table;

#define TABLE_OF(arena, columns) ((Table){arena, columns, COUNT_OF(columns), {0}})

/* Borrows the next cell's text. An empty one shows as "-". */
void table_add(Table *table, const char *cell);
/* A function's name: "mat::eval(float)  _ZN3mat4evalEf", or as it is if it is not mangled. */
void table_add_name(Table *table, const char *name);
/* Appends the headings and the rows, each after the margin; or nothing if there are no rows. */
void table_print(const Table *table, const char *margin, Buffer *out);

#endif
