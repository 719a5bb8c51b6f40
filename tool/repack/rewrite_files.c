#include "tool/repack/rewrite_files.h"

#include "emit/diff.h"
#include "emit/format.h"
#include "tool/batch/destinations.h"
#include "tool/batch/transaction.h"
#include "tool/binary/container.h"
#include "tool/repack/binaries.h"
#include "tool/system/interrupt.h"

typedef struct {
    Batch *batch;
    const RewriteRequest *request;
    Destinations destinations;
    Binaries *binaries;
    Transaction *transaction; /* NULL if nothing is written, or only one file whose bytes can wait */
    bool is_waiting;
    Contents waiting; /* those bytes */
    Text *diffs;      /* for each job */
} Work;

static size_t slot_of(const Work *work, const Input *input) {
    return (size_t)(input - work->batch->inputs.files.items);
}

static bool pieces_spell(const TextPieces *pieces, Text text) {
    for_each_item (piece, pieces) {
        if (piece->length > text.length || (piece->data != text.data && !text_starts_with(text, *piece)))
            return false;
        text = text_after(text, piece->length);
    }
    return !text.length;
}

static TextPieces render_output(const Work *work, Job *job) {
    Source *source = job->module->source;
    TextPieces pieces = {0};
    TextEdits edits = {0};
    if (work->request->formats) {
        Text formatted = emit_formatted(job->arena, job->module);
        VECTOR_PUSH(job->arena, &pieces, formatted);
        if (work->request->diff)
            edits = emit_edits_between(job->arena, source, formatted);
    } else {
        edits = emit_edits(job->arena, job->module);
        pieces = emit_pieces(job->arena, source, &edits);
    }
    if (work->request->diff) {
        Text diff = emit_diff(job->arena, source, &edits);
        work->diffs[job->index] = (Text){arena_string(&job->kept, diff), diff.length};
    }
    return pieces;
}

static void deliver(Work *work, const Input *input, Contents contents, bool changed,
                    Diagnostics *diagnostics) {
    size_t slot = slot_of(work, input);
    if (!work->request->writes || (work->request->in_place && !changed))
        return;
    if (work->transaction)
        transaction_stage(work->transaction, slot, work->destinations.paths[slot], &contents, diagnostics);
    else
        work->waiting = contents, work->is_waiting = true;
}

static void visit(Job *job, void *context) {
    Work *work = context;
    TextPieces pieces = render_output(work, job);
    job->changed = !pieces_spell(&pieces, job->text);
    binaries_visit(work->binaries, job, &pieces);
    if (!job->unit->input->container && job_status(job) == STATUS_OK)
        deliver(work, job->unit->input, (Contents){.pieces = pieces.items, .count = pieces.count},
                job->changed, &job->diagnostics);
}

static bool may_write(const Work *work) {
    return !interrupt_pending() && (work->request->keep_going || batch_status(work->batch) == STATUS_OK);
}

/* A program must stay one that can be run. In place, the replaced file hands on its mode as any other does.
 */
static mode_t mode_of(const Work *work, const Input *input) {
    if (input->container->kind != FILE_LINKED || work->request->in_place)
        return 0;
    return S_ISREG(input->mode) ? input->mode & ACCESSPERMS : ACCESSPERMS & ~(mode_t)(S_IWGRP | S_IWOTH);
}

static void finish_binaries(Work *work) {
    Batch *batch = work->batch;
    Arena *arena = arena_child(batch->arena);
    for_each_item (input, &batch->inputs.files) {
        if (!input->container || interrupt_pending())
            continue;
        arena_reset(arena);
        Contents bytes = {.mode = mode_of(work, input)};
        BinaryOutcome outcome =
            binaries_finish(work->binaries, input, arena, work->request->writes ? &bytes.extent : NULL);
        if (outcome != BINARY_FAILED)
            deliver(work, input, bytes, outcome == BINARY_CHANGED, batch->diagnostics);
    }
}

/* Leaves out the modules that failed, as --keep-going asks. */
static void drop_failures(Work *work) {
    const Batch *batch = work->batch;
    for (size_t i = 0; i < batch->units.count; i++) {
        if (job_status(&batch->jobs[i]) == STATUS_OK)
            continue;
        if (work->transaction)
            transaction_drop(work->transaction, slot_of(work, batch->jobs[i].unit->input));
        if (work->diffs)
            work->diffs[i] = (Text){0};
        work->is_waiting = false;
    }
}

static bool write_results(Work *work) {
    Batch *batch = work->batch;
    drop_failures(work);
    if (work->diffs)
        return write_whole_file("-", work->diffs, batch->units.count, batch->diagnostics);
    if (work->transaction)
        return transaction_commit(work->transaction, batch->diagnostics);
    return !work->is_waiting ||
           write_contents(work->destinations.paths[0], &work->waiting, batch->diagnostics);
}

static void run_and_write(void *context) {
    Work *work = context;
    Batch *batch = work->batch;
    batch_run(batch);
    if (work->binaries)
        finish_binaries(work);
    bool written = may_write(work) && write_results(work);
    if (work->transaction && transaction_is_torn(work->transaction))
        batch->outcome = "only some files were written";
    else if (work->request->writes && batch_status(batch) != STATUS_OK)
        batch->outcome = written ? "only the modules that passed were written" : "nothing was written";
    batch_show_diagnostics(batch);
}

static bool refuse_binaries(Batch *batch) {
    bool found = false;
    for_each_item (input, &batch->inputs.files) {
        if (!input->container)
            continue;
        diagnose(batch->diagnostics, DIAGNOSTIC_USAGE, IN_FILE(input->name),
                 "fmt takes only PTX text; 'ptxrw extract' writes out the modules that this file holds");
        found = true;
    }
    return found;
}

static bool prepare_writing(Work *work) {
    Batch *batch = work->batch;
    const RewriteRequest *request = work->request;
    size_t count = batch->inputs.files.count;
    work->destinations = destinations_plan(batch->arena, &batch->inputs, request->output, request->in_place,
                                           batch->diagnostics);
    if (!work->destinations.paths)
        return false;
    TransactionPlace place = {work->destinations.in_directory ? request->output : NULL,
                              request->in_place ? &batch->inputs : NULL};
    if (place.directory || place.originals)
        work->transaction = transaction_begin(batch->arena, count, place);
    /* A build names one output at a time, and must not pay each time for reading its directory. */
    if (batch->inputs.is_batch || request->in_place)
        transaction_sweep(work->transaction, batch->arena, work->destinations.paths, count);
    return true;
}

void rewrite_files(Batch *batch, const RewriteRequest *request) {
    Work work = {.batch = batch, .request = request};
    if ((request->formats && refuse_binaries(batch)) || (request->writes && !prepare_writing(&work)))
        return;
    if (request->diff)
        work.diffs = ARENA_ARRAY(batch->arena, Text, batch->units.count);
    BinaryOptions options = request->binaries;
    options.writes = request->writes;
    work.binaries = binaries_begin(batch, options);
    batch->parse_only = request->formats;
    batch->visit = visit;
    batch->context = &work;

    bool fitted = arena_try(batch->arena, run_and_write, &work);
    if (work.transaction)
        transaction_end(work.transaction);
    binaries_end(work.binaries);
    batch->context = NULL;
    if (!fitted)
        arena_fail(batch->arena);
}
