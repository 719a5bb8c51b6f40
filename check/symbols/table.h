/* The names in scope as the verifier goes through a module, from its first line to its last. */
#ifndef CHECK_SYMBOLS_TABLE_H
#define CHECK_SYMBOLS_TABLE_H

#include "check/declared.h"

#include <endian.h>

/* The innermost range of a stem such as %rd. Names of one stem, read as big-endian integers, are in the order
 * of their numbers, so one comparison tells whether the range has a name. */
typedef struct {
    uint64_t last_name; /* 0 if the long way must be taken */
    uint64_t shape;
} QuickRange;

/* One declared name, or one range of names. */
typedef struct Entry {
    Declared declared;
    const Statement *statement;
    const Operand *declarator; /* of a register or variable */
    NameId name;
    uint32_t count; /* names in a range */
    bool is_range;
    bool is_alias;
    Directive linkage;          /* of a function's first mention */
    const Function *charged_to; /* the last that named this shared variable */

    bool is_numbered; /* like %r1 or %r<4>, which have a QuickRange */
    QuickRange hidden_quick;
    uint32_t depth;
    struct Entry *hidden;   /* what the name meant before */
    struct Entry *previous; /* in order of declaration */
} Entry;

typedef struct {
    Entry *plain, *range;
    Entry *function; /* it is in no scope, and never ends */
} Meanings;

enum { STEM_LETTERS = 32, STEM_SLOTS = STEM_LETTERS * STEM_LETTERS };

typedef struct {
    Module *module;
    Arena *arena;
    VECTOR(Meanings) meanings; /* by NameId */
    Entry *last, *spare;
    uint32_t depth;      /* 0 in the module */
    uint32_t odd_ranges; /* those in scope whose stems are not like %rd */
    QuickRange quick[STEM_SLOTS];
} SymbolTable;

SymbolTable *table_new(Arena *arena, Module *module);
void table_open(SymbolTable *table);
/* The entries of the scope that ends are used again. */
void table_close(SymbolTable *table);
/* Set the fields of the entry down to `is_range`. */
Entry *table_declare(SymbolTable *table, const Entry *entry);
/* NULL if nothing in scope declares it. The name has no component. */
Entry *table_find_text(SymbolTable *table, Text name);
Entry *table_find_name(SymbolTable *table, NameId name);
/* Any component is ignored. */
Entry *table_find(SymbolTable *table, const Operand *identifier);

/* It may move when a name is interned. */
static inline Meanings *table_meanings(SymbolTable *table, NameId name) {
    while (table->meanings.count <= name)
        VECTOR_PUSH(table->arena, &table->meanings, (Meanings){0});
    return &table->meanings.items[name];
}

static inline size_t stem_slot(const char *name) {
    unsigned first = (unsigned char)name[1], second = (unsigned char)name[2];
    return first % STEM_LETTERS * STEM_LETTERS + (second % STEM_LETTERS & -(unsigned)(second >= 'a'));
}

/* The shape of a register such as %rd12, or 0 if table_find must be asked. */
static inline uint64_t table_quick_shape(const SymbolTable *table, const char *source, Span span) {
    uint64_t name;
    uint32_t length = span.end - span.start;
    if (length > sizeof name)
        return 0;
    /* The header stands before any register, so these bytes exist. */
    memcpy(&name, source + span.end - sizeof name, sizeof name);
    name = be64toh(name) & (UINT64_MAX >> (64 - 8 * length));
    const QuickRange *range = &table->quick[stem_slot(source + span.start)];
    return name <= range->last_name ? range->shape : 0;
}

#endif
