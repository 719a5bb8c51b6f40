/* --set-version=X.Y and --set-target. check_gates judges the result. */
#include "check/gates/requirements.h"
#include "step/step.h"
#include "tree/edit.h"

/* Whether the new header may lack something that the old one has. */
static bool may_lose_features(const Module *module, const RewriteOptions *options) {
    return (options->set_version && options->set_version < module->version) ||
           (options->set_target.number && !target_runs_on(module->target, options->set_target));
}

static void warn_of_unknown(Rewrite *rewrite) {
    Module *module = rewrite->module;
    Reason unknown = module_requirements(rewrite->scratch, module, rewrite_symbols(rewrite)).unknown;
    if (unknown.feature)
        diagnose_as(rewrite->diagnostics, DIAGNOSTIC_TARGET_GATE, SEVERITY_WARNING,
                    source_locate(module->source, unknown.span),
                    "the new header may be too low, because this release does not know %s; "
                    "'ptxrw verify' asks ptxas",
                    unknown.feature);
}

/* A module may repeat .target, and a later one would undo a change to the first alone. */
static void set_targets_in(Module *module, StatementList *list, Target target) {
    for_each_statement (statement, list) {
        if (!statement_is(statement, DIRECTIVE_TARGET))
            continue;
        for_each_operand (operand, statement) {
            Target old;
            if (!operand_is_leaf(operand) || !target_parse(operand_text(module, operand), &old) ||
                target_equals(old, target))
                continue;
            Operand name = make_leaf(OPERAND_NAME, module_name(module, target_name(target).text));
            edit_replace_operand(module, list, statement, operand, &name);
        }
    }
}

bool pass_set_header(Rewrite *rewrite) {
    Module *module = rewrite->module;
    const RewriteOptions *options = rewrite->options;
    if (may_lose_features(module, options))
        warn_of_unknown(rewrite);
    if (options->set_version && options->set_version != module->version)
        edit_set_version(module, options->set_version);
    if (!options->set_target.number)
        return false;
    set_targets_in(module, &module->top, options->set_target);
    for_each_item (function, &module->functions)
        set_targets_in(module, &(*function)->body, options->set_target);
    module_read_header(module);
    return false;
}
