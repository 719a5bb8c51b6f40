#include "tool/session/table.h"

#include "contract/demangle.h"

/* One wider cell pushes its own row along, and not every other. */
enum { MAX_ALIGNED_WIDTH = 60 };

void table_add(Table *table, const char *cell) {
    if (!table->cells.count)
        for (size_t i = 0; i < table->column_count; i++)
            VECTOR_PUSH(table->arena, &table->cells, table->columns[i].heading);
    VECTOR_PUSH(table->arena, &table->cells, *cell ? cell : "-");
}

void table_add_name(Table *table, const char *name) {
    Text readable = demangle(table->arena, text_of(name), true);
    table_add(table, readable.length ? arena_format(table->arena, "%s  %s", readable.data, name) : name);
}

void table_print(const Table *table, const char *margin, Buffer *out) {
    int *widths = ARENA_ARRAY(table->arena, int, table->column_count);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t width = strlen(table->cells.items[i]);
        if (width <= MAX_ALIGNED_WIDTH && (int)width > widths[i % table->column_count])
            widths[i % table->column_count] = (int)width;
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % table->column_count;
        bool is_last = column + 1 == table->column_count;
        bool is_loose = is_last && !table->columns[column].is_number;
        int width = table->columns[column].is_number ? widths[column] : -widths[column];
        buffer_format(table->arena, out, "%s%*s%s", column ? "  " : margin, is_loose ? 0 : width,
                      table->cells.items[i], is_last ? "\n" : "");
    }
}
