#include "tool/repack/binaries.h"

#include "tool/binary/entry.h"
#include "tool/repack/cubins.h"

/* What is kept of a module that changed, in its job's arena. */
typedef struct {
    ChangedModule module;
    bool is_relocatable, changes_indirect_calls;
    VECTOR(Text) functions; /* as Reach has them */
} Visited;

struct Binaries {
    Batch *batch;
    BinaryOptions options;
    Visited **visited; /* for each unit; NULL if it did not change */
    IndexRange *units; /* of each input */
    Reach *reach;      /* NULL until it is needed */
    Ptxas *ptxas;
    bool ptxas_was_sought;
};

static void refuse_to_write(const Container *container, Diagnostics *diagnostics) {
    if (container->kind == FILE_DUMP) {
        diagnose_container(
            diagnostics, container->name,
            "a dump from cuobjdump cannot be rewritten; 'ptxrw extract' writes out its modules");
        return;
    }
    Diagnostic *diagnostic = diagnose_container(
        diagnostics, container->name,
        "a linked library or executable cannot be rewritten, since its sections cannot grow");
    note(diagnostics, diagnostic, IN_FILE(container->name),
         "build it under 'ptxrw wrap', or rewrite its objects before the link; 'ptxrw extract' writes out "
         "its PTX");
}

Binaries *binaries_begin(Batch *batch, BinaryOptions options) {
    bool has_container = false;
    for_each_item (input, &batch->inputs.files) {
        has_container |= input->container != NULL;
        if (options.writes && input->container && !container_is_writable(input->container))
            refuse_to_write(input->container, batch->diagnostics);
    }
    if (!has_container)
        return NULL;
    Binaries *binaries = ARENA_NEW(batch->arena, Binaries);
    *binaries = (Binaries){.batch = batch,
                           .options = options,
                           .visited = ARENA_ARRAY(batch->arena, Visited *, batch->units.count),
                           .units = ARENA_ARRAY(batch->arena, IndexRange, batch->inputs.files.count)};
    for (size_t i = 0; i < batch->units.count; i++) {
        IndexRange *range = &binaries->units[batch->units.items[i].input - batch->inputs.files.items];
        *range = (IndexRange){range->end ? range->first : i, i + 1};
    }
    return binaries;
}

static void note_function(Job *job, Visited *visited, const Symbol *symbol) {
    Text name = names_text(&job->module->names, symbol->name);
    if (symbol->linkage != DIRECTIVE_NONE)
        VECTOR_PUSH(&job->kept, &visited->functions, (Text){arena_string(&job->kept, name), name.length});
}

static void note_reach(Job *job, Visited *visited) {
    const Symbols *symbols = rewrite_symbols(job->rewrite);
    const AbiOrigin *origins = job->rewrite->abi_origins;
    for_each_item (function, &job->module->functions) {
        if (!origins || !origins[(*function)->index].by_rule || (*function)->kind == FUNCTION_KERNEL)
            continue;
        const Symbol *symbol =
            (*function)->kind == FUNCTION_DEVICE ? symbols_find(symbols, (*function)->name) : NULL;
        visited->changes_indirect_calls |= !symbol || symbol->address_taken;
        if (symbol)
            note_function(job, visited, symbol);
    }
    /* --whole-program may have folded a function that only code without PTX calls. */
    if (job->rewrite->options->whole_program && job->rewrite->counts.reads_folded)
        for_each_item (symbol, &symbols->all)
            if ((*symbol)->definition && !(*symbol)->is_kernel)
                note_function(job, visited, *symbol);
}

void binaries_visit(Binaries *binaries, Job *job, const TextPieces *output) {
    const Container *container = job->unit->input->container;
    if (!binaries || !job->changed || (container && !container_is_writable(container)))
        return;
    Visited *visited = ARENA_NEW(&job->kept, Visited);
    visited->module = (ChangedModule){.version = job->version, .target = job->target};
    bool may_be_linked = true;
    if (container) {
        const Entry *entry = &container->entries.items[job->unit->entry];
        visited->is_relocatable = container->bundles.items[entry->bundle].is_relocatable;
        /* fatbinary records nothing by itself. */
        may_be_linked = visited->is_relocatable ||
                        (entry_member(container, entry)->kind == FILE_FATBIN && !entry->recorded.length);
        if (!binaries->batch->options.set_target.number)
            visited->module.target = entry->target;
        if (binaries->options.writes)
            visited->module.text = emit_join(&job->kept, output);
    }
    if (may_be_linked)
        note_reach(job, visited);
    binaries->visited[job->index] = visited;
}

static const Reach *reach_of(Binaries *binaries) {
    Batch *batch = binaries->batch;
    if (binaries->reach)
        return binaries->reach;
    Reach *reach = ARENA_NEW(batch->arena, Reach);
    for (size_t i = 0; i < batch->units.count; i++) {
        const Visited *visited = binaries->visited[i];
        if (!visited)
            continue;
        reach->changes_anything = true;
        reach->changes_relocatable_code |= visited->is_relocatable;
        reach->changes_indirect_calls |= visited->changes_indirect_calls;
        for_each_item (name, &visited->functions)
            names_intern(batch->arena, &reach->functions, *name);
    }
    return binaries->reach = reach;
}

/* For each entry. NULL if a module failed. */
static const ChangedModule **changes_in(const Binaries *binaries, const Input *input, Arena *arena) {
    const Batch *batch = binaries->batch;
    const ChangedModule **changed =
        ARENA_ARRAY(arena, const ChangedModule *, input->container->entries.count);
    IndexRange units = binaries->units[input - batch->inputs.files.items];
    for (size_t i = units.first; i < units.end; i++) {
        if (job_status(&batch->jobs[i]) != STATUS_OK)
            return NULL;
        if (binaries->visited[i])
            changed[batch->units.items[i].entry] = &binaries->visited[i]->module;
    }
    return changed;
}

static bool rebuild(Binaries *binaries, Arena *arena, const Staleness *staleness, const Rebuilds *rebuilds) {
    Batch *batch = binaries->batch;
    if (!rebuilds->count)
        return true;
    if (!binaries->ptxas_was_sought)
        binaries->ptxas = ptxas_open(batch->arena, binaries->options.ptxas, batch->diagnostics);
    binaries->ptxas_was_sought = true;
    return binaries->ptxas &&
           cubins_rebuild(arena, staleness, rebuilds, binaries->ptxas, batch->threads, batch->diagnostics);
}

/* Returns whether any entry has a replacement. */
static bool replace_modules(Arena *arena, const Staleness *staleness) {
    bool any = false;
    for (size_t i = 0; i < staleness->container->entries.count; i++) {
        Entry *entry = &staleness->container->entries.items[i];
        const ChangedModule *module = staleness->changed[i];
        if (module && module->text.data)
            entry->replacement = entry_with_ptx(arena, entry, module->text, module->version, module->target);
        any |= module || entry->replacement.data;
    }
    return any;
}

BinaryOutcome binaries_finish(Binaries *binaries, const Input *input, Arena *arena, Text *bytes) {
    Diagnostics *diagnostics = binaries->batch->diagnostics;
    Container *container = input->container;
    if (!container_is_writable(container))
        return binaries->options.writes ? BINARY_FAILED : BINARY_UNCHANGED;
    Staleness staleness = {container, changes_in(binaries, input, arena), reach_of(binaries),
                           binaries->options.drop_stale};
    if (!staleness.changed)
        return BINARY_FAILED;
    size_t errors = diagnostics->errors;
    Rebuilds rebuilds = stale_code_plan(arena, &staleness, diagnostics);
    if (diagnostics->errors != errors || (bytes && !rebuild(binaries, arena, &staleness, &rebuilds)) ||
        diagnostics->errors != errors)
        return BINARY_FAILED;
    if (!replace_modules(arena, &staleness)) {
        if (bytes)
            *bytes = container->bytes;
        return BINARY_UNCHANGED;
    }
    return !bytes || container_write(arena, container, bytes, diagnostics) ? BINARY_CHANGED : BINARY_FAILED;
}
