/* Takes many modules through the pipeline on threads, then checks them against each other. A module
 * is freed as soon as it has been visited, so memory follows the largest ones. */
#ifndef TOOL_BATCH_BATCH_H
#define TOOL_BATCH_BATCH_H

#include "api/pipeline.h"
#include "tool/batch/units.h"

/* One module's way through a batch. */
typedef struct {
    const Unit *unit;
    size_t index;
    Arena kept;              /* lasts as long as the batch: keep little here */
    Diagnostics diagnostics; /* in `kept` */
    RewriteCounts counts;
    Version version; /* of the result; 0 if it did not parse */
    Target target;
    bool changed;    /* for the visitor to set */
    bool link_fault; /* an error across modules involves it */
    Summary *summary;
    void *result; /* the visitor's, in `kept` */

    /* Only during the visit; or until batch_release, if the batch has one unit. */
    Arena *arena;
    Text text;
    Module *module;
    Rewrite *rewrite; /* NULL if the batch only parses */
} Job;

typedef struct Batch Batch;

/* Whoever shows diagnostics and progress. Calls come one at a time. */
typedef struct Observer {
    /* Shows those that have not been shown. */
    void (*diagnostics)(const struct Observer *self, Diagnostics *diagnostics);
    void (*progress)(const struct Observer *self, size_t done, size_t total);
} Observer;

/* What a rewrite did with the compiled code in binaries. */
typedef struct {
    size_t rebuilt, added, dropped, left_stale;
    bool is_asked_for; /* by an option, so it is told even of one module */
} CubinCounts;

struct Batch {
    /* Set by the caller. */
    Arena *arena;
    RewriteOptions options;
    unsigned threads;
    Inputs inputs;
    Units units;
    bool parse_only;         /* no passes and no checks */
    bool lists_binaries;     /* its report has their entries */
    bool unlinked;           /* each module is a program of its own */
    bool wants_shared_names; /* in `options`, even without --whole-program */
    /* For each unit, or NULL for all. The others count only in the checks across modules: they are not
     * visited, shown or counted. */
    const bool *selected;
    const Observer *observer; /* may be NULL */
    /* What belongs to no one module: unreadable inputs, the contract, checks across modules. */
    Diagnostics *diagnostics;
    /* On any thread, for each module that parsed, whether or not it has errors. May be NULL. A failed
     * allocation in the job's arenas becomes an error of the job. */
    void (*visit)(Job *job, void *context);
    void *context;
    const char *outcome; /* to end the closing summary with, or NULL */
    CubinCounts cubins;

    /* Set by batch_run: one for each unit. Their summaries, and options.shared_names, last until
     * batch_release. */
    Job *jobs;
};

void batch_run(Batch *batch);
bool batch_selects(const Batch *batch, size_t index);
/* Shows what was added to batch->diagnostics since it was last shown. */
void batch_show_diagnostics(Batch *batch);
Status batch_status(const Batch *batch);
Status job_status(const Job *job);
/* Frees the jobs. */
void batch_release(Batch *batch);

#endif
