#include "tool/repack/binaries.h"

#include "tool/binary/entry.h"
#include "tool/binary/read.h"
#include "tool/binary/write.h"
#include "tool/repack/architectures.h"
#include "tool/repack/cubins.h"
#include "tool/repack/stale_code.h"
#include "tool/system/temporary.h"
#include "tool/toolchain/locate.h"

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
    Reach *reach;      /* over the inputs that are yet to be linked; NULL until it is needed */
    Spool *spool;
    Ptxas *ptxas;
    bool ptxas_was_sought;
};

/* --keep-arch alone must not cost a parse of all the PTX, nor let the default passes make cubins stale. */
static void leave_modules_alone(Batch *batch) {
    size_t kept = 0;
    for_each_item (unit, &batch->units)
        if (!unit->input->container)
            batch->units.items[kept++] = *unit;
    batch->units.count = kept;
}

static void check_options(Batch *batch, const BinaryOptions *options, bool has_container) {
    if (options->keep.count + options->add.count && !has_container && !batch->diagnostics->errors)
        diagnose_as(batch->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, NOWHERE,
                    "%s does nothing, since no input is a binary",
                    options->keep.count ? "--keep-arch" : "--add-arch");
    for_each_item (gpu, &options->keep)
        if (!target_lowest_version((Target){.number = gpu->number}))
            diagnose_as(batch->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, NOWHERE,
                        "--keep-arch lists %s, which is no GPU that this release knows",
                        target_name(*gpu).text);
}

Binaries *binaries_begin(Batch *batch, BinaryOptions options) {
    bool has_container = false;
    for_each_item (input, &batch->inputs.files) {
        has_container |= input->container != NULL;
        if (options.writes && input->container && input->container->kind == FILE_DUMP)
            diagnose_container(
                batch->diagnostics, input->name,
                "a dump from cuobjdump cannot be rewritten; 'ptxrw extract' writes out its modules");
    }
    check_options(batch, &options, has_container);
    if (!has_container)
        return NULL;
    if (options.writes && options.keep.count && !options.add.count && !steps_are_asked_for(&batch->options))
        leave_modules_alone(batch);
    batch->cubins.is_asked_for = options.keep.count || options.add.count || options.keep_stale;
    Binaries *binaries = ARENA_NEW(batch->arena, Binaries);
    *binaries = (Binaries){.batch = batch,
                           .options = options,
                           .spool = options.writes ? spool_new(batch->arena) : NULL,
                           .visited = ARENA_ARRAY(batch->arena, Visited *, batch->units.count),
                           .units = ARENA_ARRAY(batch->arena, IndexRange, batch->inputs.files.count)};
    for (size_t i = 0; i < batch->units.count; i++) {
        IndexRange *range = &binaries->units[batch->units.items[i].input - batch->inputs.files.items];
        *range = (IndexRange){range->end ? range->first : i, i + 1};
    }
    return binaries;
}

void binaries_end(Binaries *binaries) {
    if (binaries && binaries->spool)
        spool_close(binaries->spool);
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

static Extent pack_module(Binaries *binaries, Job *job, Entry entry, Target target,
                          const TextPieces *output) {
    if (binaries->batch->options.strip_debug)
        entry = entry_without_debugging(job->arena, &entry,
                                        recorded_without_debugging(job->arena, entry.recorded));
    return spool_add(binaries->spool,
                     entry_with_ptx(job->arena, &entry, emit_join(job->arena, output), job->version, target));
}

void binaries_visit(Binaries *binaries, Job *job, const TextPieces *output) {
    const Container *container = job->unit->input->container;
    if (!binaries || !job->changed || (container && container->kind == FILE_DUMP))
        return;
    Visited *visited = ARENA_NEW(&job->kept, Visited);
    visited->module = (ChangedModule){.target = job->target};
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
            visited->module.entry = pack_module(binaries, job, *entry, visited->module.target, output);
    }
    if (may_be_linked)
        note_reach(job, visited);
    binaries->visited[job->index] = visited;
}

static bool is_linked(const Input *input) {
    return input->container && input->container->kind == FILE_LINKED;
}

static void add_reach(const Binaries *binaries, const Input *input, Arena *arena, Reach *reach) {
    IndexRange units = binaries->units[input - binaries->batch->inputs.files.items];
    for (size_t i = units.first; i < units.end; i++) {
        const Visited *visited = binaries->visited[i];
        if (!visited)
            continue;
        reach->changes_anything = true;
        reach->changes_relocatable_code |= visited->is_relocatable;
        reach->changes_indirect_calls |= visited->changes_indirect_calls;
        for_each_item (name, &visited->functions)
            names_intern(arena, &reach->functions, *name);
    }
}

/* The device code of a linked file calls nothing outside it. */
static const Reach *reach_of(Binaries *binaries, const Input *input, Arena *arena) {
    Batch *batch = binaries->batch;
    if (is_linked(input)) {
        Reach *own = ARENA_NEW(arena, Reach);
        add_reach(binaries, input, arena, own);
        return own;
    }
    if (!binaries->reach) {
        binaries->reach = ARENA_NEW(batch->arena, Reach);
        for_each_item (other, &batch->inputs.files)
            if (!is_linked(other))
                add_reach(binaries, other, batch->arena, binaries->reach);
    }
    return binaries->reach;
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

static Ptxas *find_ptxas(Binaries *binaries) {
    Batch *batch = binaries->batch;
    const BinaryOptions *options = &binaries->options;
    if (!binaries->ptxas_was_sought &&
        (options->writes || options->ptxas || locate_ptxas(batch->arena, NULL, NULL)))
        binaries->ptxas = ptxas_open(batch->arena, options->ptxas, batch->diagnostics);
    binaries->ptxas_was_sought = true;
    return binaries->ptxas;
}

static bool build(Binaries *binaries, Repack *repack, const Rebuilds *rebuilds) {
    const Rebuild *guess = NULL;
    bool needs_ptxas = false;
    for_each_item (rebuild, rebuilds) {
        guess = !guess && rebuild->sources.is_guess ? rebuild : guess;
        needs_ptxas |= guess || binaries->options.writes ||
                       (rebuild->cubin && rebuild->release && !rebuild->options_are_known);
    }
    if (needs_ptxas && find_ptxas(binaries))
        return cubins_build(repack, rebuilds, binaries->ptxas);
    if (guess && !binaries->options.writes)
        diagnose_as(repack->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING,
                    IN_FILE(repack->container->name),
                    "without ptxas it cannot be told whether the cubin for %s came from the PTX beside it",
                    target_name(guess->target).text);
    return !needs_ptxas || !binaries->options.writes;
}

static bool has_lost_bytes(const Binaries *binaries, const Container *container) {
    Diagnostics *diagnostics = binaries->batch->diagnostics;
    int error = binaries->spool ? spool_error(binaries->spool) : 0;
    if (error)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(container->name),
                 "cannot keep its new code below %s: %s; set TMPDIR to a folder with room", temporary_root(),
                 strerror(error));
    return error || container_is_unreadable(container, diagnostics);
}

/* Decides what becomes of each entry, and makes the new ones. */
static bool renew_entries(Binaries *binaries, Repack *repack) {
    const Diagnostics *diagnostics = repack->diagnostics;
    size_t errors = diagnostics->errors;
    for_each_item (entry, &repack->container->entries)
        if (change_of(repack, entry) && binaries->options.writes)
            entry_replace(entry, change_of(repack, entry)->entry);
    architectures_prune(repack);
    Rebuilds rebuilds = stale_code_plan(repack);
    if (diagnostics->errors != errors || !build(binaries, repack, &rebuilds) || diagnostics->errors != errors)
        return false;
    Rebuilds additions = architectures_plan_additions(repack);
    return diagnostics->errors == errors && build(binaries, repack, &additions) &&
           diagnostics->errors == errors;
}

static void add_counts(CubinCounts *total, const CubinCounts *counts) {
    total->rebuilt += counts->rebuilt;
    total->added += counts->added;
    total->dropped += counts->dropped;
    total->left_stale += counts->left_stale;
}

BinaryOutcome binaries_finish(Binaries *binaries, const Input *input, Arena *arena, Extent *bytes) {
    Batch *batch = binaries->batch;
    Container *container = input->container;
    if (container->kind == FILE_DUMP)
        return binaries->options.writes ? BINARY_FAILED : BINARY_UNCHANGED;
    Repack repack = {.arena = arena,
                     .batch = batch,
                     .diagnostics = batch->diagnostics,
                     .options = &binaries->options,
                     .spool = binaries->spool,
                     .container = container,
                     .changed = changes_in(binaries, input, arena),
                     .reach = reach_of(binaries, input, arena)};
    if (!repack.changed || has_lost_bytes(binaries, container))
        return BINARY_FAILED;
    bool is_renewed = renew_entries(binaries, &repack);
    if (has_lost_bytes(binaries, container) || !is_renewed ||
        (bytes && !container_write(arena, container, bytes, batch->diagnostics)))
        return BINARY_FAILED;
    add_counts(&batch->cubins, &repack.counts);
    return bundles_changed(container, (IndexRange){0, container->bundles.count}) ? BINARY_CHANGED
                                                                                 : BINARY_UNCHANGED;
}
