#include "tree/scope.h"

#include "tree/declaration.h"

enum { LETTERS = 27, TABLE_SLOTS_PER_STATEMENT = 4, SPARE_TABLE_SLOTS = 1024 };

/* One declared name, or one range of names. Indexes are kept plus one, so that 0 is "none yet". */
typedef struct Entry {
    Statement *statement;
    struct Entry *hidden;   /* what the name meant before */
    struct Entry *previous; /* in order of declaration */
    NameId name;
    uint32_t depth;
    bool is_range;
    bool is_ahead; /* a label, as a branch sees it from anywhere in its braces */
    uint64_t count;
    uint32_t index;
    uint32_t *indexes; /* of a range's names, unless it is too wide for a table */
} Entry;

typedef struct {
    Entry *plain, *range, *ahead;
    uint32_t undeclared_in, undeclared_index; /* for which function, and its index there */
} Meaning;

struct ScopeWalker {
    Module *module;
    Arena *arena, *function_arena;
    VECTOR(Meaning) meanings;                 /* by NameId */
    NameId register_stems[LETTERS * LETTERS]; /* %r and %rd, by their letters */

    Function *function;
    uint32_t functions_entered, depth, binding_count;
    Entry *last;
    /* For an opening brace, its first label; for a label, the next in the same braces; or 0. */
    uint32_t *next_label;
    size_t table_slots_left;
    bool has_plain_register; /* something like ".reg .b32 %r1" */
    NameTable wide_names;    /* what was looked up in ranges that have no table */
    VECTOR(uint32_t) wide_indexes;
};

ScopeWalker *scope_walker_new(Arena *arena, Module *module) {
    ScopeWalker *walker = ARENA_NEW(arena, ScopeWalker);
    walker->module = module;
    walker->arena = arena;
    walker->function_arena = arena_child(arena);
    return walker;
}

static Meaning *meaning_of(ScopeWalker *walker, NameId name) {
    while (walker->meanings.count <= name)
        VECTOR_PUSH(walker->arena, &walker->meanings, (Meaning){0});
    return &walker->meanings.items[name];
}

static Entry **head_of(ScopeWalker *walker, const Entry *entry) {
    Meaning *meaning = meaning_of(walker, entry->name);
    if (entry->is_ahead)
        return &meaning->ahead;
    return entry->is_range ? &meaning->range : &meaning->plain;
}

static void declare(ScopeWalker *walker, Entry declared) {
    Entry **head = head_of(walker, &declared);
    if (declared.is_range && *head && (*head)->depth == walker->depth) {
        /* ptxas refuses this. One entry for both keeps look-ups within the depth of the braces. */
        if (declared.count > (*head)->count) {
            (*head)->count = declared.count;
            (*head)->indexes = NULL;
        }
        return;
    }
    declared.hidden = *head;
    declared.previous = walker->last;
    declared.depth = walker->depth;
    if (declared.is_range && declared.count <= walker->table_slots_left) {
        walker->table_slots_left -= declared.count;
        declared.indexes = ARENA_ARRAY(walker->function_arena, uint32_t, declared.count);
    }
    if (!declared.is_range && text_starts_with(name_text(walker->module, declared.name), TEXT("%")))
        walker->has_plain_register = true;
    *head = walker->last = arena_copy(walker->function_arena, &declared, sizeof declared);
}

static void declare_variables(ScopeWalker *walker, Statement *statement) {
    for_each_declarator(operand, statement) {
        Declarator declarator = declarator_read(walker->module, operand);
        NameId name = operand_name(walker->module, declarator.name);
        declare(walker, (Entry){statement, .name = name_facts(walker->module, name)->base,
                                .is_range = declarator.is_range, .count = declarator.count});
    }
}

static void forget_from_depth(ScopeWalker *walker, uint32_t depth) {
    for (; walker->last && walker->last->depth >= depth; walker->last = walker->last->previous)
        *head_of(walker, walker->last) = walker->last->hidden;
}

static void chain_labels(ScopeWalker *walker, const StatementList *body) {
    walker->next_label = arena_alloc(walker->function_arena, body->count * sizeof(uint32_t));
    VECTOR(uint32_t) opens = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        StatementKind kind = body->items[i].kind;
        if (kind == STATEMENT_OPEN) {
            walker->next_label[i] = 0;
            VECTOR_PUSH(walker->function_arena, &opens, i);
        } else if (kind == STATEMENT_CLOSE && opens.count) {
            opens.count--;
        } else if (kind == STATEMENT_LABEL && opens.count) {
            walker->next_label[i] = walker->next_label[VECTOR_LAST(&opens)];
            walker->next_label[VECTOR_LAST(&opens)] = i;
        }
    }
}

void scope_enter(ScopeWalker *walker, Function *function) {
    forget_from_depth(walker, 0);
    arena_reset(walker->function_arena);
    walker->function = function;
    walker->functions_entered++;
    walker->depth = walker->binding_count = 0;
    walker->table_slots_left = (size_t)function->body.count * TABLE_SLOTS_PER_STATEMENT + SPARE_TABLE_SLOTS;
    walker->has_plain_register = false;
    walker->wide_names = (NameTable){0};
    walker->wide_indexes.count = 0;
    chain_labels(walker, &function->body);
    for_each_statement (result, &function->results)
        declare_variables(walker, result);
    for_each_statement (parameter, &function->parameters)
        declare_variables(walker, parameter);
}

void scope_step(ScopeWalker *walker, Statement *statement) {
    if (statement->kind == STATEMENT_DECLARATION) {
        declare_variables(walker, statement);
    } else if (statement->kind == STATEMENT_LABEL) {
        declare(walker, (Entry){statement, .name = statement->name});
    } else if (statement->kind == STATEMENT_CLOSE) {
        forget_from_depth(walker, walker->depth--);
    } else if (statement->kind == STATEMENT_OPEN) {
        Statement *body = walker->function->body.items;
        walker->depth++;
        for (uint32_t i = walker->next_label[statement - body]; i; i = walker->next_label[i])
            declare(walker, (Entry){&body[i], .name = body[i].name, .is_ahead = true});
    }
}

static Binding bind(ScopeWalker *walker, Statement *statement, uint32_t *index) {
    if (!*index)
        *index = ++walker->binding_count;
    return (Binding){statement, *index - 1};
}

static Binding bind_in_range(ScopeWalker *walker, Entry *range, uint64_t number) {
    if (range->indexes)
        return bind(walker, range->statement, &range->indexes[number]);
    uint64_t key[] = {(uintptr_t)range, number};
    NameId id =
        names_intern_copy(walker->function_arena, &walker->wide_names, (Text){(const char *)key, sizeof key});
    if (id > walker->wide_indexes.count)
        VECTOR_PUSH(walker->arena, &walker->wide_indexes, 0);
    return bind(walker, range->statement, &walker->wide_indexes.items[id - 1]);
}

static Entry *range_with(ScopeWalker *walker, NameId stem, uint64_t number) {
    Entry *range = meaning_of(walker, stem)->range;
    while (range && number >= range->count)
        range = range->hidden;
    return range;
}

static uint32_t number_of(Text digits) {
    uint32_t number = 0;
    for (size_t i = 0; i < digits.length; i++)
        number = 10 * number + (uint32_t)(digits.data[i] - '0');
    return number;
}

Text scope_range_stem(Text name) {
    while (name.length && name.data[name.length - 1] >= '0' && name.data[name.length - 1] <= '9')
        name.length--;
    return name;
}

uint32_t scope_range_number(Text name) {
    return number_of(text_after(name, scope_range_stem(name).length));
}

static Binding scope_find_text(ScopeWalker *walker, Text name) {
    Module *module = walker->module;
    const char *dot = memchr(name.data, '.', name.length);
    if (dot)
        name.length = (size_t)(dot - name.data);
    Text stem = scope_range_stem(name);
    uint64_t number = number_of(text_after(name, stem.length));
    Entry *range =
        stem.length < name.length ? range_with(walker, names_find(&module->names, stem), number) : NULL;
    NameId id = names_find(&module->names, name);
    Entry *plain = meaning_of(walker, id)->plain;
    if (range && (!plain || range->depth > plain->depth))
        return bind_in_range(walker, range, number);
    if (plain)
        return bind(walker, plain->statement, &plain->index);
    Meaning *meaning = meaning_of(
        walker, id ? id : module_intern(module, (Text){arena_string(module->arena, name), name.length}));
    if (meaning->undeclared_in != walker->functions_entered) {
        meaning->undeclared_in = walker->functions_entered;
        meaning->undeclared_index = 0;
    }
    return bind(walker, NULL, &meaning->undeclared_index);
}

Binding scope_find(ScopeWalker *walker, const Operand *identifier) {
    Text name = operand_text(walker->module, identifier);
    /* Nearly every look-up is of a register in a range, which needs no hashing. */
    if (identifier->kind == OPERAND_REGISTER && !identifier->value && !walker->has_plain_register) {
        size_t stem_length = name.data[2] >= 'a' ? 3 : 2;
        size_t second = stem_length == 3 ? (size_t)(name.data[2] - 'a' + 1) : 0;
        NameId *stem = &walker->register_stems[(size_t)(name.data[1] - 'a') * LETTERS + second];
        if (!*stem)
            *stem = names_find(&walker->module->names, (Text){name.data, stem_length});
        uint64_t number = number_of(text_after(name, stem_length));
        Entry *range = range_with(walker, *stem, number);
        if (range)
            return bind_in_range(walker, range, number);
    }
    return scope_find_text(walker, name);
}

Statement *scope_find_label(ScopeWalker *walker, Text name) {
    const Entry *ahead = meaning_of(walker, names_find(&walker->module->names, name))->ahead;
    if (!ahead)
        return NULL;
    Statement *passed = ahead->depth == walker->depth ? NULL : scope_find_text(walker, name).statement;
    return passed && passed->kind == STATEMENT_LABEL ? passed : ahead->statement;
}
