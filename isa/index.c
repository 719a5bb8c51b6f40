#include "isa/index.h"

#include "base/names.h"

enum { LETTERS = 32, EXPECTED_NAMES = 1600 };

/* One name of one row. Those that start with the same two letters are chained, last first. */
typedef struct {
    uint16_t row, earlier; /* `earlier` counts from 1 */
    uint8_t family, offset;
} Mention;

struct TableIndex {
    Arena *arena;
    VECTOR(Mention) mentions;
    uint16_t last[LETTERS][LETTERS];
    NameTable asked;
    VECTOR(const NamedRow *) rows; /* of mnemonic `id` at [id - 1] */
};

static uint16_t *chain_of(TableIndex *index, const char *name) {
    return &index->last[(unsigned char)name[0] % LETTERS][(unsigned char)name[1] % LETTERS];
}

static void mention_names(TableIndex *index, const char *names, Mention mention) {
    for (const char *name = names;; name++) {
        uint16_t *chain = chain_of(index, name);
        mention.offset = (uint8_t)(name - names);
        mention.earlier = *chain;
        VECTOR_PUSH(index->arena, &index->mentions, mention);
        *chain = (uint16_t)index->mentions.count;
        name = strchr(name, ' ');
        if (!name)
            return;
    }
}

TableIndex *table_index_new(Arena *arena) {
    TableIndex *index = ARENA_NEW(arena, TableIndex);
    index->arena = arena;
    VECTOR_RESERVE(arena, &index->mentions, EXPECTED_NAMES);
    const RowFamily *family;
    for (uint8_t i = 0; (family = table_family(i)); i++)
        for (size_t row = 0; row < family->count; row++)
            mention_names(index, family->items[row].names, (Mention){.row = (uint16_t)row, .family = i});
    return index;
}

static const NamedRow *collect_rows(TableIndex *index, Text mnemonic) {
    NamedRow *first = NULL;
    for (size_t at = *chain_of(index, mnemonic.data); at; at = index->mentions.items[at - 1].earlier) {
        Mention mention = index->mentions.items[at - 1];
        const Row *row = &table_family(mention.family)->items[mention.row];
        const char *name = row->names + mention.offset;
        size_t length = 0;
        while (length < mnemonic.length && name[length] && name[length] == mnemonic.data[length])
            length++;
        if (length < mnemonic.length || (name[length] && name[length] != ' ' && name[length] != '.'))
            continue;
        while (name[length] && name[length] != ' ')
            length++;
        NamedRow *named = arena_alloc(index->arena, sizeof *named);
        *named = (NamedRow){row, {name, length}, first};
        first = named;
    }
    return first;
}

const NamedRow *table_index_rows(TableIndex *index, Text mnemonic) {
    if (mnemonic.length < 2)
        return NULL;
    NameId id = names_intern_copy(index->arena, &index->asked, mnemonic);
    if (id > index->rows.count)
        VECTOR_PUSH(index->arena, &index->rows, collect_rows(index, mnemonic));
    return index->rows.items[id - 1];
}
