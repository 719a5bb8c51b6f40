/* Every pass and check, in the order in which they run. */
#include "step/step.h"

static bool always(const RewriteOptions *options) {
    (void)options;
    return true;
}

static bool strips_debug(const RewriteOptions *options) {
    return options->strip_debug;
}

static bool sets_header(const RewriteOptions *options) {
    return options->set_version || options->set_target.number;
}

static bool applies_contract(const RewriteOptions *options) {
    return options->contract && options->passes & PASS_CONTRACT;
}

static bool folds(const RewriteOptions *options) {
    return options->passes & (PASS_FOLD | PASS_SIMPLIFY);
}

static bool simplifies(const RewriteOptions *options) {
    return options->passes & PASS_SIMPLIFY;
}

static bool minimizes_version(const RewriteOptions *options) {
    return options->minimize_version;
}

static const struct {
    void (*run)(Rewrite *rewrite);
    bool (*is_wanted)(const RewriteOptions *options);
} steps[] = {
    {pass_strip_debug, strips_debug},
    {pass_set_header, sets_header},
    {pass_contract, applies_contract},
    {pass_fold, folds},
    {pass_simplify, simplifies},
    {pass_minimize_version, minimizes_version},
    {check_gates, always},
    {check_placement, always},
    {check_launch_bounds, always},
    {check_noreturn, always},
    {check_unreachable, always},
    {check_unknown_directives, always},
    {check_non_ascii, always},
};

void rewrite_run(Rewrite *rewrite) {
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!steps[i].is_wanted(rewrite->options))
            continue;
        steps[i].run(rewrite);
        arena_reset(rewrite->scratch);
    }
}

const Symbols *rewrite_symbols(Rewrite *rewrite) {
    if (!rewrite->symbols)
        rewrite->symbols = symbols_collect(rewrite->module->arena, rewrite->module);
    return rewrite->symbols;
}

void rewrite_symbols_changed(Rewrite *rewrite) {
    rewrite->symbols = NULL;
}
