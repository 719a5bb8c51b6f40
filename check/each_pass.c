#include "check/each_pass.h"

#include "parser/parser.h"

static Diagnostics *unheard(Arena *arena) {
    Diagnostics diagnostics = {arena, .policy = ARENA_NEW(arena, DiagnosticPolicy)};
    return arena_copy(arena, &diagnostics, sizeof diagnostics);
}

/* NULL if there is none. A use before its declaration counts. */
static const Diagnostic *first_fault(const Rewrite *rewrite, Module *module) {
    Rewrite trial = {module, rewrite->options, unheard(rewrite->scratch), .scratch = rewrite->scratch};
    check_verifier(&trial);
    for_each_item (found, &trial.diagnostics->listed)
        if ((*found)->severity == SEVERITY_ERROR || (*found)->kind == DIAGNOSTIC_SYMBOL)
            return *found;
    return NULL;
}

void verify_after_pass(Rewrite *rewrite, const char *pass) {
    const Module *module = rewrite->module;
    const Diagnostic *fault = first_fault(rewrite, rewrite->module);
    if (!fault)
        return;
    /* The header may have been set, and with it what the verifier takes. */
    Module *input = parse_module(rewrite->scratch, module->source, unheard(rewrite->scratch));
    if (input->version == module->version && target_equals(input->target, module->target) &&
        !first_fault(rewrite, input))
        diagnose(rewrite->diagnostics, DIAGNOSTIC_SYSTEM, fault->location,
                 "a bug in ptxrw: after the pass %s, %s", pass, fault->message);
}
