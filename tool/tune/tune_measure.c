#include "tool/tune/tune_measure.h"

void cost_add(Cost *total, Cost part) {
    total->spill_bytes += part.spill_bytes;
    total->registers = part.registers > total->registers ? part.registers : total->registers;
    total->rise = part.rise > total->rise ? part.rise : total->rise;
    total->fault = part.fault > total->fault ? part.fault : total->fault;
}

static Fault fault_of(AssemblyOutcome outcome) {
    switch (outcome) {
    case ASSEMBLY_ACCEPTED:
        return FAULT_NONE;
    case ASSEMBLY_REJECTED:
    case ASSEMBLY_UNSUPPORTED:
        return FAULT_REFUSED;
    case ASSEMBLY_CRASHED:
        return FAULT_CRASHED;
    default:
        return FAULT_SYSTEM;
    }
}

/* Once linked, a kernel has the registers of its hungriest callee, so every function's rise counts. */
static Cost cost_of(const Assembly *assembly, const Usage *original) {
    Cost total = {.fault = fault_of(assembly->outcome)};
    for_each_item (function, &assembly->transcript.usage) {
        const FunctionUsage *before = usage_find(original, function->name);
        uint32_t registers = function->figures[FIGURE_REGISTERS];
        uint32_t earlier = before ? before->figures[FIGURE_REGISTERS] : registers;
        cost_add(&total, (Cost){spill_bytes(function), registers,
                                registers > earlier ? registers - earlier : 0, FAULT_NONE});
    }
    return total;
}

static bool has_callees(const Module *module) {
    for_each_item (function, &module->functions)
        if ((*function)->kind != FUNCTION_KERNEL)
            return true;
    return false;
}

static void note_spills(Job *job, Measured *measured, const Usage *usage) {
    const Module *module = job->module;
    for_each_item (function, usage) {
        const Symbol *symbol =
            symbols_find(rewrite_symbols(job->rewrite), names_find(&module->names, text_of(function->name)));
        if (!symbol || !spill_bytes(function))
            continue;
        names_intern(&job->kept, &measured->near_spills, text_of(function->name));
        for_each_item (call, &symbol->references.calls)
            if (call->callee)
                names_intern_copy(&job->kept, &measured->near_spills, name_text(module, call->callee->name));
    }
}

void tune_measure_input(Job *job, void *context) {
    const Assembler *assembler = context;
    if (!assembler_takes(assembler, job) || !has_callees(job->module))
        return;
    Prepared prepared = assembler_prepare(job->arena, assembler, job->unit, job->module,
                                          rewrite_symbols(job->rewrite), job->rewrite->options->shared_names);
    Measured *measured = job->result = ARENA_NEW(&job->kept, Measured);
    const Assembly *assemblies = assembler_run_all(job->arena, assembler, &prepared, &job->diagnostics);
    measured->relocatable = assemblies[0].relocatable;
    measured->usages = ARENA_ARRAY(&job->kept, Usage, assembler_runs(assembler));
    for (size_t run = 0; run < assembler_runs(assembler); run++) {
        measured->usages[run] = usage_copy(&job->kept, &assemblies[run].transcript.usage);
        cost_add(&measured->cost, cost_of(&assemblies[run], &measured->usages[run]));
        note_spills(job, measured, &measured->usages[run]);
    }
}

typedef struct {
    Arena arena;
    const Job *job;
    const Assembler *assembler;
    const RewriteOptions *options;
    Cost cost;
} Attempt;

static void attempt_rules(void *context) {
    Attempt *attempt = context;
    Arena *arena = &attempt->arena;
    const Unit *unit = attempt->job->unit;
    const Measured *measured = attempt->job->result;
    Diagnostics unseen = {.arena = arena, .policy = &attempt->options->policy};
    Text text;
    Module *module =
        unit_load(arena, unit, &text, &unseen) ? pipeline_parse(arena, unit->name, text, &unseen) : NULL;
    Rewrite *rewrite =
        module ? pipeline_rewrite(module, unit_options(arena, unit, attempt->options), &unseen) : NULL;
    if (!rewrite || unseen.errors) {
        attempt->cost.fault = rewrite ? FAULT_REFUSED : FAULT_SYSTEM;
        return;
    }
    Prepared prepared = assembler_prepare(arena, attempt->assembler, unit, module, rewrite_symbols(rewrite),
                                          rewrite->options->shared_names);
    prepared.request.relocatable = measured->relocatable;
    for (size_t run = 0; run < assembler_runs(attempt->assembler) && !attempt->cost.fault; run++) {
        Assembly assembly = assembler_run(arena, attempt->assembler, &prepared, run);
        cost_add(&attempt->cost, cost_of(&assembly, &measured->usages[run]));
    }
}

Cost tune_measure_under(const Job *job, const Assembler *assembler, const RewriteOptions *options) {
    Attempt attempt = {.job = job, .assembler = assembler, .options = options};
    if (!arena_try(&attempt.arena, attempt_rules, &attempt))
        attempt.cost.fault = FAULT_SYSTEM;
    arena_release(&attempt.arena);
    return attempt.cost;
}
