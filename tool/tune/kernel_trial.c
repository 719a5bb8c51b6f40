#include "tool/tune/kernel_trial.h"

#include "ir/launch_bounds.h"
#include "tool/toolchain/occupancy.h"

typedef struct {
    Arena *arena, *scratch;
    const Bench *bench;
    const Site *site;
    KernelTrial *trial;
} Attempt;

static void fail(const Attempt *attempt, DiagnosticKind kind, const char *message) {
    attempt->trial->fault = arena_string(attempt->arena, text_of(message));
    attempt->trial->kind = kind;
    attempt->trial->faulty = attempt->site;
}

static bool has_failed(const Attempt *attempt, const Diagnostics *diagnostics) {
    for_each_item (diagnostic, &diagnostics->listed)
        if ((*diagnostic)->severity == SEVERITY_ERROR && !attempt->trial->fault)
            fail(attempt, (*diagnostic)->kind, (*diagnostic)->message);
    return attempt->trial->fault;
}

static size_t count_divisions(const Module *module, const Function *kernel) {
    size_t count = 0;
    for_each_statement (statement, &kernel->body)
        if (statement->kind == STATEMENT_INSTRUCTION) {
            Text base = name_text(module, name_facts(module, statement->name)->base);
            count += text_is(base, "div") || text_is(base, "rem");
        }
    return count;
}

/* Under -c a kernel's figures leave out its callees. Other kernels that had to come along do not count. */
static void add_cost(const Attempt *attempt, const Assembly *assembly, const Rewrite *rewrite,
                     const Function *function) {
    const Usage *usage = &assembly->transcript.usage;
    const FunctionUsage *kernel = usage_find(usage, attempt->site->name);
    if (!usage_has(kernel, FIGURE_INSTRUCTIONS)) {
        fail(attempt, DIAGNOSTIC_UNCHECKED, "ptxas gave no figures for it");
        return;
    }
    KernelCost cost = {assembly->architecture, *kernel, spill_bytes(kernel),
                       count_divisions(rewrite->module, function), rewrite->counts.divisions_simplified};
    cost.kernel.name = attempt->site->name;
    for_each_item (callee, usage)
        cost.spill_bytes += callee->is_kernel ? 0 : spill_bytes(callee);
    VECTOR_PUSH(attempt->arena, &attempt->trial->costs, cost);
}

static void note_cap(KernelTrial *trial, const Module *module, const Function *kernel) {
    const Statement *directive = function_directive(kernel, DIRECTIVE_MAXNREG);
    Dim3 cap;
    if (directive && directive_dimensions(module, directive, &cap) &&
        (!trial->cap || cap.size[0] < trial->cap))
        trial->cap = cap.size[0];
}

static void assemble(const Attempt *attempt, Rewrite *rewrite, Diagnostics *diagnostics) {
    Arena *scratch = attempt->scratch;
    const Site *site = attempt->site;
    Assembler assembler = *attempt->bench->assembler;
    if (!assembler.architectures.count && site->built_for.count > 1)
        assembler.architectures = site->built_for;
    Module *module = rewrite->module;
    const Symbols *symbols = rewrite_symbols(rewrite);
    const Function *kernel =
        symbols_find(symbols, names_find(&module->names, text_of(site->name)))->definition;
    attempt->trial->has_versions |= kernel_has_versions(module, kernel);
    note_cap(attempt->trial, module, kernel);

    NameTable wanted = {0};
    names_intern(scratch, &wanted, text_of(site->name));
    Prepared prepared = assembler_prepare(scratch, &assembler, site->job->unit, module, symbols, NULL);
    prepared.request.relocatable = site->is_relocatable;
    prepared.kernels = &wanted;
    const Assembly *assemblies = assembler_run_all(scratch, &assembler, &prepared, diagnostics);
    for (size_t run = 0; run < assembler_runs(&assembler) && !has_failed(attempt, diagnostics); run++)
        add_cost(attempt, &assemblies[run], rewrite, kernel);
}

static void try_site(const Attempt *attempt, const char *rules) {
    Arena *scratch = attempt->scratch;
    const Unit *unit = attempt->site->job->unit;
    RewriteOptions options = *unit_options(scratch, unit, attempt->bench->options);
    Diagnostics diagnostics = {.arena = scratch, .policy = &options.policy};
    options.contract = bench_contract(scratch, attempt->bench, text_of(rules), &diagnostics);
    Module *module = pipeline_parse(scratch, unit->name, attempt->site->text, &diagnostics);
    Rewrite *rewrite = module ? pipeline_rewrite(module, &options, &diagnostics) : NULL;
    if (rewrite && (!diagnostics.errors || diagnostics_leave_to_ptxas(&diagnostics)))
        assemble(attempt, rewrite, &diagnostics);
    has_failed(attempt, &diagnostics);
}

KernelTrial kernel_trial(Arena *arena, const Bench *bench, const Sites *sites, const char *rules) {
    KernelTrial trial = {0};
    for (size_t i = 0; i < sites->count && !trial.fault; i++) {
        Attempt attempt = {arena, arena_child(arena), bench, sites->items[i], &trial};
        try_site(&attempt, rules);
        arena_release(attempt.scratch);
    }
    return trial;
}

/* Its largest block, then its occupancy. Neither rises with its registers. */
static uint64_t room_with(const KernelCost *cost, uint32_t registers, uint32_t threads) {
    CubinFunction kernel = {.registers = registers,
                            .shared = cost->kernel.figures[FIGURE_SHARED],
                            .barriers = cost->kernel.barriers,
                            .block = {threads, 1, 1}};
    uint32_t percent;
    /* On an architecture that is not known, no rise is taken to be harmless. */
    if (!kernel_occupancy(&kernel, cost->architecture, &percent))
        percent = (registers + 7) / 8;
    return (uint64_t)kernel_max_threads(&kernel, cost->architecture) << 32 | percent;
}

unsigned harmless_registers(const KernelCost *cost, uint32_t threads) {
    uint32_t now = cost->kernel.figures[FIGURE_REGISTERS], most = now,
             declared = cost->kernel.declared_threads;
    while (most < MAX_THREAD_REGISTERS &&
           room_with(cost, most + 1, declared) == room_with(cost, now, declared) &&
           (!threads || room_with(cost, most + 1, threads) == room_with(cost, now, threads)))
        most++;
    return most;
}
