/* Refuses what needs a newer .version or another .target than the module has. */
#include "check/gates/features.h"
#include "step/step.h"

static const Statement *version_directive(const Module *module) {
    return &module->top.items[0];
}

static const Statement *target_directive(const Module *module) {
    return &module->top.items[1];
}

/* The excerpt shows the input, so a note must say if an option changed what stands there. */
static void note_version(Rewrite *rewrite, Diagnostic *diagnostic) {
    const Statement *directive = version_directive(rewrite->module);
    const RewriteOptions *options = rewrite->options;
    const char *subject = directive->change == CHANGE_NONE ? "this module has"
                          : options->set_version           ? "--set-version gives this module"
                          : options->minimize_version      ? "--set-version=min gives this module"
                                                           : "--raise-version gives this module";
    report_note(rewrite, diagnostic, directive->operands->span, "%s .version %u.%u", subject,
                VERSION_ARG(rewrite->module->version));
}

static void note_target(Rewrite *rewrite, Diagnostic *diagnostic, Span use) {
    const char *subject =
        rewrite->options->set_target.number ? "with --set-target, this module" : "this module";
    const TargetStretch *stretch = module_stretch_at(rewrite->module, use.start);
    report_note(rewrite, diagnostic, stretch->span, "%s targets %s", subject,
                target_name(stretch->target).text);
}

static void describe_needs(Arena *arena, Buffer *text, Gate gate, unsigned failures) {
    if (failures & GATE_NEEDS_VERSION)
        buffer_format(arena, text, " needs .version %u.%u or later", VERSION_ARG(gate.version));
    if (failures & GATE_NEEDS_TARGET)
        buffer_format(arena, text, " %s .target %s", text->count ? "and" : "needs",
                      gate_targets_text(arena, gate));
    else if (gate.waived_from)
        buffer_format(arena, text, ", or .target sm_%u or higher", gate.waived_from);
}

static void describe_withdrawal(Arena *arena, Buffer *text, Gate gate) {
    if (gate.withdrawn > known_version(0))
        buffer_format(arena, text, " needs a .version below %u.%u%s", VERSION_ARG(gate.withdrawn),
                      gate.kept_below ? " or" : "");
    else
        buffer_format(arena, text, gate.kept_below ? " needs" : " is refused");
    if (gate.kept_below)
        buffer_format(arena, text, " a .target below sm_%u", gate.kept_below);
}

static void report_feature(Rewrite *rewrite, const Feature *feature, unsigned failures) {
    Arena *arena = rewrite->scratch;
    Gate gate = feature->gate;
    Buffer text = {0};
    if (failures & GATE_WITHDRAWN)
        describe_withdrawal(arena, &text, gate);
    else
        describe_needs(arena, &text, gate, failures);
    const Module *module = rewrite->module;
    bool unsure =
        gate_may_have_widened(gate, module->version, module_stretch_at(module, feature->span.start)->target);
    if (unsure)
        buffer_format(arena, &text, " as of PTX %u.%u", VERSION_ARG(newest_version()));
    else if (gate.disputed)
        buffer_format(arena, &text, " in some releases of ptxas");
    if (feature->uses > 1)
        buffer_format(arena, &text, " (first of %zu uses)", feature->uses);
    Diagnostic *diagnostic = diagnose_as(rewrite->diagnostics, DIAGNOSTIC_TARGET_GATE,
                                         gate.disputed || unsure ? SEVERITY_WARNING : SEVERITY_ERROR,
                                         source_locate(rewrite->module->source, feature->span), "%s%s",
                                         feature->name, buffer_text(arena, &text).data);
    if ((failures & GATE_NEEDS_VERSION) || ((failures & GATE_WITHDRAWN) && gate.withdrawn > known_version(0)))
        note_version(rewrite, diagnostic);
    if ((failures & GATE_NEEDS_TARGET) || ((failures & GATE_WITHDRAWN) && gate.kept_below))
        note_target(rewrite, diagnostic, feature->span);
}

static void check_header_exists(Rewrite *rewrite) {
    const Module *module = rewrite->module;
    if (!version_may_exist(module->version))
        report(rewrite, DIAGNOSTIC_TARGET_GATE, version_directive(module)->operands->span,
               "there is no .version %u.%u; the known ones are %s", VERSION_ARG(module->version),
               known_versions_text(rewrite->scratch));
    if (!target_may_exist(module->target))
        report(rewrite, DIAGNOSTIC_TARGET_GATE, target_directive(module)->operands->span,
               "there is no .target %s; the known ones are %s", target_name(module->target).text,
               known_targets_text(rewrite->scratch));
}

void check_gates(Rewrite *rewrite) {
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_TARGET_GATE))
        return;
    Module *module = rewrite->module;
    check_header_exists(rewrite);
    Features features =
        features_collect(rewrite->scratch, module, rewrite_symbols(rewrite), FEATURES_REFUSED);
    for_each_item (feature, &features.used)
        report_feature(rewrite, feature, failures_at(module, feature->gate, feature->span));
}
