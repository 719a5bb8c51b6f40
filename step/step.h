/* What passes and checks work on, and the list of them. */
#ifndef STEP_STEP_H
#define STEP_STEP_H

#include "contract/contract.h"
#include "step/options.h"
#include "tree/symbols.h"

typedef struct {
    size_t directives_inserted, reads_folded, versions_added, divisions_simplified;
} RewriteCounts;

typedef struct {
    Module *module;
    const RewriteOptions *options;
    Diagnostics *diagnostics;
    Arena *scratch; /* reset after each pass */
    RewriteCounts counts;
    RuleUse *rule_uses; /* for each rule of the contract; NULL if there is no contract */
    /* Left by the contract pass, in the module's arena. NULL if it did not run. */
    bool *cap_is_decided;          /* for each Function, by index: a rule gave its .maxnreg, or none */
    struct AbiOrigin *abi_origins; /* for each Function, by index */
    Symbols *symbols;              /* use rewrite_symbols */
} Rewrite;

/* The symbols of the module as the step found it. They are collected once, and shared until a pass
 * spoils them. */
const Symbols *rewrite_symbols(Rewrite *rewrite);

/* diagnose_at and note_at, in the module's source. */
#define report(rewrite, kind, ...)                                                                           \
    diagnose_at((rewrite)->diagnostics, kind, (rewrite)->module->source, __VA_ARGS__)
#define report_note(rewrite, diagnostic, ...)                                                                \
    note_at((rewrite)->diagnostics, diagnostic, (rewrite)->module->source, __VA_ARGS__)
#define remark(rewrite, ...) report(rewrite, DIAGNOSTIC_REMARK, __VA_ARGS__)

/* A pass returns whether it changed a body or a declaration, which spoils the analyses. */
#define PASS(name, wanted) bool pass_##name(Rewrite *rewrite);
#define CHECK(name) void check_##name(Rewrite *rewrite);
#include "step/steps.def"

#endif
