#include "tool/batch/shared_names.h"

#include "api/pipeline.h"
#include "tool/binary/container.h"
#include "tool/system/parallel.h"

#include <pthread.h>

typedef struct {
    const Units *units;
    pthread_mutex_t lock; /* over the rest */
    Arena *arena;
    NameTable seen;
    VECTOR(const void *) first_seen_in; /* for each of those, as source_of gives it */
    NameTable *shared;
    size_t counted; /* units */
    bool met_fault; /* of the system, and not of a module */
} Census;

typedef struct {
    Census *census;
    const Unit *unit;
    Arena arena;
    const Module *module;
    const Symbols *symbols;
    bool is_unreadable;
} Reading;

static void read_symbols(void *context) {
    Reading *reading = context;
    static const DiagnosticPolicy usual;
    Diagnostics unheard = {.arena = &reading->arena, .policy = &usual};
    Text text;
    if (!unit_load(&reading->arena, reading->unit, &text, &unheard)) {
        reading->is_unreadable = unheard.status == STATUS_USAGE;
        return;
    }
    Module *module = pipeline_parse(&reading->arena, reading->unit->name, text, &unheard);
    reading->module = module;
    reading->symbols = module ? symbols_collect(&reading->arena, module) : NULL;
}

/* The modules of one fatbin are one source for several targets, and do not call each other. */
static const void *source_of(const Unit *unit) {
    const Container *container = unit->input->container;
    if (!container)
        return unit;
    return &container->bundles.items[container->entries.items[unit->entry].bundle];
}

static void count_names(void *context) {
    const Reading *reading = context;
    Census *census = reading->census;
    const void *source = source_of(reading->unit);
    for_each_item (symbol, &reading->symbols->all) {
        if ((*symbol)->linkage == DIRECTIVE_NONE && (*symbol)->definition)
            continue;
        NameId id =
            names_intern_copy(census->arena, &census->seen, name_text(reading->module, (*symbol)->name));
        if (id > census->first_seen_in.count)
            VECTOR_PUSH(census->arena, &census->first_seen_in, source);
        else if (census->first_seen_in.items[id - 1] != source)
            names_intern(census->arena, census->shared, names_text(&census->seen, id));
    }
    census->counted++;
}

static void count_unit(void *context, size_t index) {
    Census *census = context;
    Reading reading = {.census = census, .unit = &census->units->items[index]};
    bool was_read = arena_try(&reading.arena, read_symbols, &reading) && !reading.is_unreadable;
    pthread_mutex_lock(&census->lock);
    if (!was_read || (reading.symbols && !arena_try(census->arena, count_names, &reading)))
        census->met_fault = true;
    pthread_mutex_unlock(&census->lock);
    arena_release(&reading.arena);
}

const NameTable *shared_names_collect(Arena *arena, const Units *units, unsigned threads,
                                      Diagnostics *diagnostics) {
    Census census = {.units = units,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .arena = arena,
                     .shared = ARENA_NEW(arena, NameTable)};
    parallel_for(units->count, threads, count_unit, NULL, &census);
    if (census.met_fault)
        diagnose(
            diagnostics, DIAGNOSTIC_SYSTEM, NOWHERE,
            "cannot tell which functions the inputs share: one cannot be read, or ptxrw is out of memory");
    return census.counted == units->count ? census.shared : NULL;
}
