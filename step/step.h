/* What passes and checks work on, and the list of them. */
#ifndef STEP_STEP_H
#define STEP_STEP_H

#include "step/options.h"
#include "tree/symbols.h"

typedef struct {
    size_t directives_inserted, reads_folded, instructions_simplified;
} RewriteCounts;

typedef struct {
    Module *module;
    const RewriteOptions *options;
    Diagnostics *diagnostics;
    Arena *scratch; /* reset after each pass */
    RewriteCounts counts;
    /* Left by the contract pass, in the module's arena. NULL if it did not run. */
    bool *rule_matched;            /* for each rule of the contract */
    struct AbiOrigin *abi_origins; /* for each Function, by index */
    struct KnownSizes *known;      /* left by fold for simplify */
    Symbols *symbols;              /* use rewrite_symbols */
} Rewrite;

/* Runs the passes that the options ask for, then every check of a single module. */
void rewrite_run(Rewrite *rewrite);

/* The symbols of the module as it now stands. They are collected once and shared, so a pass that
 * changes a body calls rewrite_symbols_changed before it ends. */
const Symbols *rewrite_symbols(Rewrite *rewrite);
void rewrite_symbols_changed(Rewrite *rewrite);

/* diagnose_at and note_at, in the module's source. */
#define report(rewrite, kind, ...)                                                                           \
    diagnose_at((rewrite)->diagnostics, kind, (rewrite)->module->source, __VA_ARGS__)
#define report_note(rewrite, diagnostic, ...)                                                                \
    note_at((rewrite)->diagnostics, diagnostic, (rewrite)->module->source, __VA_ARGS__)
#define remark(rewrite, ...) report(rewrite, DIAGNOSTIC_REMARK, __VA_ARGS__)

/* Each lives in the file of its name, and has a row in api/steps.c. */
void pass_strip_debug(Rewrite *rewrite);
void pass_set_header(Rewrite *rewrite);
void pass_contract(Rewrite *rewrite);
void pass_fold(Rewrite *rewrite);
void pass_simplify(Rewrite *rewrite);
void pass_minimize_version(Rewrite *rewrite);
void check_gates(Rewrite *rewrite);
void check_placement(Rewrite *rewrite);
void check_launch_bounds(Rewrite *rewrite);
void check_noreturn(Rewrite *rewrite);
void check_unreachable(Rewrite *rewrite);
void check_unknown_directives(Rewrite *rewrite);
void check_non_ascii(Rewrite *rewrite);

#endif
