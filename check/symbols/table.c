#include "check/symbols/table.h"

#include "tree/scope.h"

SymbolTable *table_new(Arena *arena, Module *module) {
    SymbolTable *table = ARENA_NEW(arena, SymbolTable);
    table->module = module;
    table->arena = arena;
    VECTOR_RESERVE(arena, &table->meanings, names_count(&module->names) + 1);
    table->meanings.count = names_count(&module->names) + 1;
    memset(table->meanings.items, 0, table->meanings.count * sizeof(Meanings));
    return table;
}

static Entry **head_of(SymbolTable *table, const Entry *entry) {
    Meanings *meanings = table_meanings(table, entry->name);
    return entry->is_range ? &meanings->range : &meanings->plain;
}

static bool is_register_stem(Text stem) {
    return (stem.length == 2 || stem.length == 3) && stem.data[0] == '%' && islower(stem.data[1]) &&
           islower(stem.data[stem.length - 1]);
}

static QuickRange *quick_range(SymbolTable *table, Text stem) {
    char name[] = {'%', stem.data[1], stem.length == 3 ? stem.data[2] : '0'};
    return &table->quick[stem_slot(name)];
}

static QuickRange quick_range_of(const Entry *range, Text stem) {
    uint64_t digits = 0, name = 0;
    size_t length = 0;
    for (uint32_t number = range->count - 1; number || !length; number /= 10) {
        if (stem.length + length == sizeof name)
            return (QuickRange){UINT64_MAX, range->count ? range->declared.shape : 0};
        digits |= (uint64_t)('0' + number % 10) << 8 * length++;
    }
    for (size_t i = 0; i < stem.length; i++)
        name = name << 8 | (unsigned char)stem.data[i];
    return (QuickRange){name << 8 * length | digits, range->declared.shape};
}

/* A plain %r1 turns the short cut off for its stem, until its scope ends. */
static void update_quick(SymbolTable *table, Entry *entry) {
    Text name = name_text(table->module, entry->name);
    if (!entry->is_range && name.data[0] != '%')
        return;
    Text stem = entry->is_range ? name : scope_range_stem(name);
    if (!is_register_stem(stem)) {
        table->odd_ranges += entry->is_range;
    } else if (entry->is_range || stem.length < name.length) {
        entry->is_numbered = true;
        entry->hidden_quick = *quick_range(table, stem);
        *quick_range(table, stem) = entry->is_range ? quick_range_of(entry, stem) : (QuickRange){0};
    }
}

Entry *table_declare(SymbolTable *table, const Entry *entry) {
    Entry *added = table->spare ? table->spare : arena_alloc(table->arena, sizeof *added);
    table->spare = table->spare ? table->spare->previous : NULL;
    Entry **head = head_of(table, entry);
    *added = *entry;
    added->depth = table->depth;
    added->hidden = *head;
    added->previous = table->last;
    update_quick(table, added);
    return *head = table->last = added;
}

void table_open(SymbolTable *table) {
    table->depth++;
}

void table_close(SymbolTable *table) {
    while (table->last && table->last->depth == table->depth) {
        Entry *entry = table->last;
        *head_of(table, entry) = entry->hidden;
        if (entry->is_numbered)
            *quick_range(table, scope_range_stem(name_text(table->module, entry->name))) =
                entry->hidden_quick;
        else
            table->odd_ranges -= entry->is_range;
        table->last = entry->previous;
        entry->previous = table->spare;
        table->spare = entry;
    }
    table->depth--;
}

static Entry *whole_name(SymbolTable *table, NameId name) {
    const Meanings *meanings = table_meanings(table, name);
    return meanings->plain ? meanings->plain : meanings->function;
}

/* In one scope a range hides a label. */
Entry *table_find_text(SymbolTable *table, Text name) {
    const NameTable *names = &table->module->names;
    Entry *plain = whole_name(table, names_find(names, name));
    if (!table->odd_ranges && name.data[0] != '%')
        return plain;
    Text stem = scope_range_stem(name);
    Entry *range = stem.length < name.length ? table_meanings(table, names_find(names, stem))->range : NULL;
    uint32_t number = scope_range_number(name);
    while (range && number >= range->count)
        range = range->hidden;
    return range && (!plain || range->depth + !plain->declarator > plain->depth) ? range : plain;
}

Entry *table_find_name(SymbolTable *table, NameId name) {
    Text text = name_text(table->module, name);
    bool may_be_in_range =
        (table->odd_ranges || text.data[0] == '%') && isdigit((unsigned char)text.data[text.length - 1]);
    return may_be_in_range ? table_find_text(table, text) : whole_name(table, name);
}

Entry *table_find(SymbolTable *table, const Operand *identifier) {
    if (!identifier->value)
        return table_find_text(table, operand_text(table->module, identifier));
    return table_find_name(table, name_facts(table->module, identifier->value)->base);
}
