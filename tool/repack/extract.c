#include "tool/repack/extract.h"

#include "base/names.h"
#include "tool/batch/transaction.h"
#include "tool/binary/container.h"
#include "tool/system/file.h"
#include "tool/system/parallel.h"

typedef struct Extraction Extraction;

typedef struct {
    Extraction *extraction;
    const Unit *unit;
    const char *path;
    Diagnostics diagnostics; /* in an arena of its own, so that threads share none */
    Arena *scratch;
    bool ran_out_of_memory;
} Task;

struct Extraction {
    Batch *batch;
    Transaction *transaction;
    Task *tasks;
};

/* libk.a.k.o.2.sm_90.ptx. A member's name must not lead out of the directory. */
static const char *path_of(Arena *arena, const char *directory, const Unit *unit) {
    const Container *container = unit->input->container;
    const Entry *entry = &container->entries.items[unit->entry];
    const char *name = entry_member(container, entry)->name;
    char *member = name ? arena_format(arena, ".%s", name) : arena_string(arena, TEXT(""));
    for (char *slash = member; (slash = strchr(slash, '/'));)
        *slash = '_';
    const char *file = strcmp(unit->input->path, "-") ? unit->input->relative : "stdin";
    return arena_format(arena, "%s/%s%s.%zu.%s.ptx", directory, file, member, entry->number,
                        target_name(entry->target).text);
}

static void plan(Extraction *extraction, const char *directory) {
    Batch *batch = extraction->batch;
    NameTable paths = {0};
    VECTOR(const Unit *) owners = {0};
    for (size_t i = 0; i < batch->units.count; i++) {
        const Unit *unit = &batch->units.items[i];
        if (!unit->input->container) {
            diagnose_container(
                batch->diagnostics, unit->name,
                "nothing to extract: this is not a fatbin, an object, an archive, a library, an "
                "executable or a dump from cuobjdump");
            continue;
        }
        const char *path = path_of(batch->arena, directory, unit);
        NameId id = names_intern(batch->arena, &paths, text_of(path));
        if (id > owners.count)
            VECTOR_PUSH(batch->arena, &owners, unit);
        else
            diagnose(batch->diagnostics, DIAGNOSTIC_USAGE, NOWHERE,
                     "%s and %s would both be written to %s; extract them into different directories",
                     /* NOLINTNEXTLINE(*.NullDereference): ids start at 1. */
                     owners.items[id - 1]->name, unit->name, path);
        Arena *arena = arena_child(batch->arena);
        extraction->tasks[i] = (Task){.extraction = extraction,
                                      .unit = unit,
                                      .path = path,
                                      .diagnostics = {.arena = arena, .policy = batch->diagnostics->policy},
                                      .scratch = arena_child(arena)};
    }
}

static void stage(void *context) {
    Task *task = context;
    Text text;
    if (unit_load(task->scratch, task->unit, &text, &task->diagnostics))
        transaction_stage(task->extraction->transaction, (size_t)(task - task->extraction->tasks), task->path,
                          &(Contents){.pieces = &text, .count = 1}, &task->diagnostics);
}

static void run_task(void *context, size_t index) {
    Task *task = (Task *)context + index;
    task->ran_out_of_memory = !arena_try(task->diagnostics.arena, stage, task);
    arena_release(task->scratch);
}

static void stage_and_commit(void *context) {
    Extraction *extraction = context;
    Batch *batch = extraction->batch;
    parallel_for(batch->units.count, batch->threads, run_task, NULL, extraction->tasks);
    for (const Task *task = extraction->tasks; task < extraction->tasks + batch->units.count; task++) {
        if (task->ran_out_of_memory)
            arena_fail(batch->arena);
        for_each_item (said, &task->diagnostics.listed)
            diagnose(batch->diagnostics, (*said)->kind, (*said)->location, "%s", (*said)->message);
    }
    if (batch->diagnostics->status == STATUS_OK)
        transaction_commit(extraction->transaction, batch->diagnostics);
}

void extract_modules(Batch *batch, const char *directory) {
    Extraction extraction = {.batch = batch, .tasks = ARENA_ARRAY(batch->arena, Task, batch->units.count)};
    plan(&extraction, directory);
    if (batch->diagnostics->status != STATUS_OK)
        return;
    const char *inside = path_join(batch->arena, directory, "any");
    extraction.transaction =
        transaction_begin(batch->arena, batch->units.count, (TransactionPlace){.directory = directory});
    transaction_sweep(extraction.transaction, batch->arena, &inside, 1);
    bool fitted = arena_try(batch->arena, stage_and_commit, &extraction);
    transaction_end(extraction.transaction);
    if (!fitted)
        arena_fail(batch->arena);
}
