#include "tool/verify/measure.h"

#include "api/pipeline.h"
#include "tool/system/parallel.h"
#include "tool/verify/argument_reach.h"
#include "tool/verify/record.h"
#include "tool/verify/stuck.h"

#include <stdatomic.h>
#include <stdlib.h>

/* ptxas takes as long to start as to assemble about 25 KB. More runs than cores even out their ends. */
enum { LEAST_RUN_SIZE = 192 << 10, RUNS_PER_CORE = 2 };

/* Pieces that go to ptxas together. */
typedef struct {
    struct Measuring *measuring;
    Arena *arena;
    Indexes pieces;
    size_t size;
    Assembly assembly;
} Chunk;

typedef struct Measuring {
    Arena *arena;
    Meter *meter;
    const AssemblyRequest *request;
    Cache *cache; /* or NULL */
    Outline outline;
    Source *lines;
    Digest *keys; /* for each piece, if there is a cache */
    Chunk *chunks;
    atomic_bool has_failed, lacks_memory;
} Measuring;

static Outline outline_text(Arena *arena, Text text, const Selection *selection, bool copies_callees) {
    if (selection->module)
        return outline_of(arena, selection->module, selection->symbols, copies_callees);
    static const DiagnosticPolicy usual;
    Diagnostics unheard = {.arena = arena, .policy = &usual};
    Module *module = pipeline_parse(arena, "", text, &unheard);
    return module ? outline_of(arena, module, symbols_collect(arena, module), copies_callees) : (Outline){0};
}

static bool holds_any(const Outline *outline, const Piece *piece, const NameTable *kernels) {
    for_each_item (statement, &piece->statements)
        if (names_find(kernels, name_text(outline->module, outline_function(outline, *statement)->name)))
            return true;
    return false;
}

/* Shares are runs of the module, so that after an edit nearly every kernel meets the same shard's cache. */
static Indexes select_pieces(Arena *arena, const Outline *outline, const Selection *selection) {
    uint64_t total = 0, passed = 0;
    for_each_item (piece, &outline->pieces)
        total += piece->size;
    Indexes chosen = {0};
    for_each_item (piece, &outline->pieces) {
        uint64_t share = (passed + piece->size / 2) * selection->share.count / (total + 1);
        if (share == selection->share.index &&
            (!selection->kernels || holds_any(outline, piece, selection->kernels)))
            VECTOR_PUSH(arena, &chosen, (uint32_t)(piece - outline->pieces.items));
        passed += piece->size;
    }
    return chosen;
}

static bool recall(const Measuring *measuring, Digest key, const Piece *piece, Assembly *assembly) {
    Text bytes;
    Record record;
    if (!measuring->cache || !cache_get(measuring->arena, measuring->cache, key, &bytes) ||
        !record_unpack(measuring->arena, bytes, &record))
        return false;
    record_add_to(measuring->arena, assembly, &record, &measuring->outline, piece, measuring->lines);
    return true;
}

static void remember(const Measuring *measuring, Digest key, Record record) {
    if (measuring->cache)
        cache_put(measuring->arena, measuring->cache, key, record_pack(measuring->arena, &record));
}

static int largest_first(const void *a, const void *b, void *pieces) {
    uint32_t i = *(const uint32_t *)a, k = *(const uint32_t *)b;
    size_t first = ((const Piece *)pieces)[i].size, second = ((const Piece *)pieces)[k].size;
    return first != second ? (first < second) - (first > second) : (i > k) - (i < k);
}

static size_t chunk_count(const Measuring *measuring, const Indexes *pieces) {
    size_t size = 0, jobs = measuring->meter->jobs;
    if (jobs <= 1)
        return 1;
    for_each_item (piece, pieces)
        size += measuring->outline.pieces.items[*piece].size;
    size_t count = size / LEAST_RUN_SIZE, most = jobs * RUNS_PER_CORE;
    count = count < most ? count : most;
    count = count < pieces->count ? count : pieces->count;
    return count > jobs ? count - count % jobs : count ? count : 1;
}

/* Each piece, from the largest down, goes to the chunk that has least so far. */
static void deal(Measuring *measuring, Indexes *pieces, size_t count) {
    Piece *all = measuring->outline.pieces.items;
    Chunk *chunks = measuring->chunks = ARENA_ARRAY(measuring->arena, Chunk, count);
    for (size_t i = 0; i < count; i++)
        chunks[i] =
            (Chunk){measuring, arena_child(measuring->arena), .assembly.outcome = ASSEMBLY_INTERRUPTED};
    qsort_r(pieces->items, pieces->count, sizeof(uint32_t), largest_first, all);
    for_each_item (piece, pieces) {
        Chunk *lightest = chunks;
        for (Chunk *chunk = chunks; chunk < chunks + count; chunk++)
            lightest = chunk->size < lightest->size ? chunk : lightest;
        lightest->size += all[*piece].size;
        VECTOR_PUSH(measuring->arena, &lightest->pieces, *piece);
    }
}

static void assemble_chunk(void *context) {
    Chunk *chunk = context;
    Measuring *measuring = chunk->measuring;
    if (measuring->has_failed)
        return;
    AssemblyRequest request = *measuring->request;
    if (chunk->pieces.count < measuring->outline.pieces.count) {
        request.text = outline_cut(chunk->arena, &measuring->outline, &chunk->pieces);
        request.may_relocate = false; /* which is for the whole module to decide */
    }
    chunk->assembly = ptxas_assemble(chunk->arena, measuring->meter->ptxas, &request);
    if (chunk->assembly.outcome != ASSEMBLY_ACCEPTED)
        measuring->has_failed = true;
}

static void run_chunk(void *context, size_t index) {
    Measuring *measuring = context;
    Chunk *chunk = &measuring->chunks[index];
    if (!meter_with_core(measuring->meter, chunk->arena, assemble_chunk, chunk))
        measuring->lacks_memory = measuring->has_failed = true;
}

/* Adds an accepted chunk to the result. Returns whether the cache could take it piece by piece. */
static bool take_chunk(const Measuring *measuring, const Chunk *chunk, Assembly *assembly) {
    Record whole = record_of(chunk->arena, &chunk->assembly);
    record_add_to(measuring->arena, assembly, &whole, NULL, NULL, NULL);
    if (!measuring->cache || whole.relocatable != measuring->request->relocatable)
        return false;
    const Record *records = records_by_piece(chunk->arena, &measuring->outline, measuring->lines,
                                             &chunk->pieces, &chunk->assembly);
    for (size_t i = 0; records && i < chunk->pieces.count; i++)
        remember(measuring, measuring->keys[chunk->pieces.items[i]], records[i]);
    return records;
}

static Assembly assemble_whole(const Measuring *measuring) {
    Assembly assembly = meter_assemble(measuring->arena, measuring->meter, measuring->request);
    if (assembly.outcome == ASSEMBLY_TIMED_OUT)
        find_stuck_kernel(measuring->arena, measuring->meter, measuring->request, &measuring->outline, NULL,
                          &assembly);
    return assembly;
}

/* A refusal is told as ptxas tells it of the whole module, whatever the cache and the cores made of that. */
static Assembly explain_failure(const Measuring *measuring, Chunk *chunk) {
    AssemblyOutcome outcome = chunk->assembly.outcome;
    if (outcome == ASSEMBLY_TIMED_OUT)
        find_stuck_kernel(measuring->arena, measuring->meter, measuring->request, &measuring->outline,
                          &chunk->pieces, &chunk->assembly);
    bool was_cut = chunk->pieces.count < measuring->outline.pieces.count;
    return was_cut && (outcome == ASSEMBLY_REJECTED || outcome == ASSEMBLY_CRASHED)
               ? assemble_whole(measuring)
               : chunk->assembly;
}

/* Returns whether the cache now has each piece. */
static bool assemble_pieces(Measuring *measuring, Indexes *pieces, Assembly *assembly) {
    size_t count = chunk_count(measuring, pieces);
    deal(measuring, pieces, count);
    parallel_for(count, measuring->meter->jobs, run_chunk, NULL, measuring);
    if (measuring->lacks_memory)
        arena_fail(measuring->arena);
    bool is_kept = true;
    Chunk *failed = NULL;
    for (Chunk *chunk = measuring->chunks; chunk < measuring->chunks + count; chunk++) {
        if (chunk->assembly.outcome == ASSEMBLY_ACCEPTED) {
            is_kept &= take_chunk(measuring, chunk, assembly);
            arena_release(chunk->arena);
        } else if (!failed || failed->assembly.outcome == ASSEMBLY_INTERRUPTED) {
            failed = chunk;
        }
    }
    if (failed)
        *assembly = explain_failure(measuring, failed);
    return is_kept && !failed;
}

static bool measure_pieces(Measuring *measuring, Digest seed, const Indexes *pieces, Assembly *assembly) {
    if (measuring->cache)
        measuring->keys = outline_digests(measuring->arena, &measuring->outline, seed);
    Indexes missing = {0};
    for_each_item (piece, pieces)
        if (!measuring->cache ||
            !recall(measuring, measuring->keys[*piece], &measuring->outline.pieces.items[*piece], assembly))
            VECTOR_PUSH(measuring->arena, &missing, *piece);
    assembly->is_from_cache = !missing.count;
    return !missing.count || assemble_pieces(measuring, &missing, assembly);
}

static int by_place(const void *a, const void *b) {
    const ToolMessage *first = a, *second = b;
    return first->line != second->line ? (first->line > second->line) - (first->line < second->line)
                                       : strcmp(first->text, second->text);
}

/* So that the result does not depend on how it was got. */
static void settle(Transcript *transcript) {
    usage_settle(&transcript->usage);
    if (transcript->messages.count)
        qsort(transcript->messages.items, transcript->messages.count, sizeof(ToolMessage), by_place);
}

/* What cannot be kept piece by piece is kept under the very text, and the choice of pieces. */
static Assembly measure_selected(Measuring *measuring, const Indexes *pieces) {
    const AssemblyRequest *request = measuring->request;
    Digest seed = meter_seed(measuring->arena, measuring->meter, request), key = seed;
    digest_add(&key, (Text){(const char *)pieces->items, pieces->count * sizeof(uint32_t)});
    digest_add(&key, request->text);
    Assembly assembly = {.architecture = request->architecture, .relocatable = request->relocatable};
    bool is_kept = assembly.is_from_cache = recall(measuring, key, NULL, &assembly);
    if (!is_kept && pieces->count)
        is_kept = measure_pieces(measuring, seed, pieces, &assembly);
    else if (!is_kept)
        assembly = assemble_whole(measuring);
    if (assembly.outcome != ASSEMBLY_ACCEPTED)
        return assembly;
    settle(&assembly.transcript);
    if (!is_kept)
        remember(measuring, key, record_of(measuring->arena, &assembly));
    return assembly;
}

Assembly measure_module(Arena *arena, Meter *meter, const AssemblyRequest *request,
                        const Selection *selection) {
    ArgumentReach reach = argument_reach(request->arguments, request->argument_count);
    Measuring measuring = {.arena = arena,
                           .meter = meter,
                           .request = request,
                           .cache = request->wants_cubin || reach == REACHES_FILES ? NULL : meter->cache,
                           .lines = source_new(arena, "", request->text)};
    measuring.outline = outline_text(arena, request->text, selection, reach == REACHES_KERNEL);
    /* Under -c a module has one copy of each routine of ptxas's own, such as a division. Its registers depend
     * on all its users, and theirs on it; the text does not tell who those are. */
    if (selection->stays_whole || request->wants_cubin || request->front_end_only || request->relocatable ||
        reach >= REACHES_MODULE)
        measuring.outline.pieces.count = 0;
    Indexes pieces = select_pieces(arena, &measuring.outline, selection);
    if (measuring.outline.pieces.count ? !pieces.count : selection->share.index)
        return (Assembly){
            .architecture = request->architecture, .relocatable = request->relocatable, .is_void = true};
    return measure_selected(&measuring, &pieces);
}
