/* --set-version=min: the lowest version that the module's target and contents allow. */
#include "check/gates/requirements.h"
#include "step/step.h"
#include "tree/edit.h"

bool pass_minimize_version(Rewrite *rewrite) {
    Module *module = rewrite->module;
    Requirements needs = module_requirements(rewrite->scratch, module, rewrite_symbols(rewrite));
    if (needs.unknown.feature) {
        diagnose_as(rewrite->diagnostics, DIAGNOSTIC_TARGET_GATE, SEVERITY_WARNING,
                    source_locate(module->source, needs.unknown.span),
                    "kept .version %u.%u, because this release does not know %s; "
                    "--set-version=X.Y sets one regardless",
                    VERSION_ARG(module->version), needs.unknown.feature);
        return false;
    }
    if (needs.version == module->version)
        return false;
    remark(rewrite, needs.version_reason.span, "changed .version %u.%u to %u.%u, the lowest that has %s",
           VERSION_ARG(module->version), VERSION_ARG(needs.version), needs.version_reason.feature);
    edit_set_version(module, needs.version);
    return false;
}
