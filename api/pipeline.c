#include "api/pipeline.h"

#include "api/steps.h"
#include "base/limits.h"
#include "check/abi/link.h"
#include "contract/contract.h"
#include "parser/parser.h"

#include <sys/param.h>

Module *pipeline_parse(Arena *arena, const char *name, Text bytes, Diagnostics *diagnostics) {
    if (bytes.length > MAX_MODULE_SIZE) {
        pipeline_refuse_size(name, diagnostics);
        return NULL;
    }
    return parse_module(arena, source_new(arena, name, bytes), diagnostics);
}

void pipeline_refuse_size(const char *name, Diagnostics *diagnostics) {
    diagnose(diagnostics, DIAGNOSTIC_SYNTAX, IN_FILE(name),
             "this module is larger than the limit of %d MiB; split it", MAX_MODULE_SIZE >> 20);
}

/* Enough for most steps, but only a large module is worth a further chunk for it. */
static Arena *scratch_for(const Module *module) {
    enum { LEAST = 192 << 10, PER_NAME = 48, MOST = 1 << 20 };
    size_t wanted = MIN(LEAST + PER_NAME * names_count(&module->names), MOST);
    size_t affordable = MAX(arena_spare(module->arena) / 2, module->source->size / 4);
    return arena_lodger(module->arena, MIN(wanted, affordable));
}

Rewrite *pipeline_rewrite(Module *module, const RewriteOptions *options, Diagnostics *diagnostics) {
    Rewrite *rewrite = ARENA_NEW(module->arena, Rewrite);
    *rewrite = (Rewrite){
        .module = module, .options = options, .diagnostics = diagnostics, .scratch = scratch_for(module)};
    if (options->contract)
        rewrite->rule_uses = ARENA_ARRAY(module->arena, RuleUse, contract_rule_count(options->contract));
    steps_run(rewrite);
    return rewrite;
}

Summary *pipeline_summary(Arena *arena, Rewrite *rewrite) {
    return summary_of(arena, rewrite->module, rewrite_symbols(rewrite), rewrite->abi_origins);
}

Rewrite *pipeline_run_alone(Arena *arena, const char *name, Text bytes, const RewriteOptions *options,
                            Diagnostics *diagnostics) {
    size_t earlier_errors = diagnostics->errors;
    Module *module = pipeline_parse(arena, name, bytes, diagnostics);
    if (!module)
        return NULL;
    Rewrite *rewrite = pipeline_rewrite(module, options, diagnostics);
    Summary *summary = pipeline_summary(arena, rewrite);
    bool at_fault = false;
    link_check(arena, &summary, 1, diagnostics, &at_fault);
    if (options->contract)
        contract_report_unused(options->contract, rewrite->rule_uses, diagnostics);
    return diagnostics->errors == earlier_errors ? rewrite : NULL;
}

Text pipeline_text(Arena *arena, const Module *module) {
    TextEdits edits = emit_edits(arena, module);
    TextPieces pieces = emit_pieces(arena, module->source, &edits);
    return emit_join(arena, &pieces);
}
