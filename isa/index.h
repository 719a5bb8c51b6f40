/* The rows of the table by mnemonic. Each process pays for this anew, so it does little until it is asked. */
#ifndef ISA_INDEX_H
#define ISA_INDEX_H

#include "base/arena.h"
#include "isa/table/row.h"

/* A row, under one of its names. */
typedef struct NamedRow {
    const Row *row;
    Text name; /* "mul.wide" */
    struct NamedRow *next;
} NamedRow;

typedef struct TableIndex TableIndex;

TableIndex *table_index_new(Arena *arena);
/* In the table's order. NULL if it has none. */
const NamedRow *table_index_rows(TableIndex *index, Text mnemonic);

#endif
