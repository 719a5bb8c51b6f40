#include "tool/verify/assembler.h"

#include "isa/supplied.h"
#include "tool/binary/container.h"
#include "tool/toolchain/recorded_options.h"
#include "tree/declaration.h"

bool is_defined_elsewhere(const Module *module, const Symbol *symbol) {
    return !symbol->definition && !symbol->alias_of && !name_is_supplied(name_text(module, symbol->name));
}

static bool uses_outside_function(const Module *module, const Symbol *symbol) {
    if (symbol->address_taken && is_defined_elsewhere(module, symbol))
        return true;
    for_each_item (call, &symbol->references.calls)
        if (call->callee && is_defined_elsewhere(module, call->callee))
            return true;
    return false;
}

/* An .extern array in shared memory is the kernel's dynamic allocation, which nothing defines. */
static bool is_outside_variable(const Statement *statement) {
    return statement->kind == STATEMENT_DECLARATION && statement->name != DIRECTIVE_SHARED &&
           declaration_read(statement).linkage == DIRECTIVE_EXTERN;
}

static bool serves_other_input(const Module *module, const Symbol *symbol, const NameTable *shared_names) {
    return shared_names && !symbol->is_kernel && symbol->linkage == DIRECTIVE_VISIBLE &&
           names_find(shared_names, name_text(module, symbol->name));
}

/* Without -c, ptxas refuses what is defined elsewhere, and assembles only what a kernel reaches. */
static bool needs_relocation(const Module *module, const Symbols *symbols, const NameTable *shared_names) {
    bool has_kernel = false;
    for_each_item (symbol, &symbols->all) {
        if (uses_outside_function(module, *symbol) || serves_other_input(module, *symbol, shared_names))
            return true;
        has_kernel |= (*symbol)->is_kernel && (*symbol)->definition;
    }
    for_each_statement (statement, &module->top)
        if (is_outside_variable(statement))
            return true;
    return !has_kernel;
}

size_t assembler_runs(const Assembler *assembler) {
    return assembler->architectures.count ? assembler->architectures.count : 1;
}

/* A module from a binary is assembled as it was built, and then as the user says. */
static void add_recorded_options(Arena *arena, const Assembler *assembler, const Unit *unit,
                                 AssemblyRequest *request) {
    const Container *container = unit->input->container;
    if (!container || request->front_end_only)
        return;
    const Entry *entry = &container->entries.items[unit->entry];
    RecordedOptions options = recorded_options_read(
        arena,
        assembler->strips_debug ? recorded_without_debugging(arena, entry->recorded) : entry->recorded);
    for (size_t i = 0; i < request->argument_count; i++)
        VECTOR_PUSH(arena, &options.arguments, request->arguments[i]);
    request->arguments = options.arguments.items;
    request->argument_count = options.arguments.count;
    request->relocatable |= container->bundles.items[entry->bundle].is_relocatable;
}

Prepared assembler_prepare(Arena *arena, const Assembler *assembler, const Unit *unit, Module *module,
                           const Symbols *symbols, const NameTable *shared_names) {
    Prepared prepared = {.module = module, .edits = emit_edits(arena, module)};
    TextPieces pieces = emit_pieces(arena, module->source, &prepared.edits);
    prepared.request = (AssemblyRequest){
        .text = emit_join(arena, &pieces),
        .architecture = module->target,
        .may_lift = assembler->may_lift,
        .front_end_only = assembler->front_end_only,
        .relocatable = assembler->relocatable || needs_relocation(module, symbols, shared_names),
        .may_relocate = true,
        .debug = module->debug,
        .wants_cubin = assembler->wants_cubin,
        .arguments = assembler->arguments.items,
        .argument_count = assembler->arguments.count,
        .time_limit = assembler->time_limit,
    };
    if (!prepared.edits.count)
        prepared.selection = (Selection){.module = module, .symbols = symbols};
    add_recorded_options(arena, assembler, unit, &prepared.request);
    return prepared;
}

static Assembly run_request(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                            const AssemblyRequest *request) {
    Selection selection = prepared->selection;
    selection.kernels = prepared->kernels;
    return measure_module(arena, assembler->meter, request, &selection);
}

Assembly assembler_run(Arena *arena, const Assembler *assembler, const Prepared *prepared, size_t run) {
    AssemblyRequest request = prepared->request;
    if (assembler->architectures.count)
        request.architecture = assembler->architectures.items[run];
    return run_request(arena, assembler, prepared, &request);
}

Assembly assembler_run_for(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                           Target architecture) {
    AssemblyRequest request = prepared->request;
    request.architecture = architecture;
    request.may_lift = false;
    return run_request(arena, assembler, prepared, &request);
}

/* A ptxas that was not identified shows what it is by its messages, and is asked only if there are none. */
static bool came_from_ptxas(Arena *arena, const Assembler *assembler, const Assembly *assembly,
                            Diagnostics *diagnostics) {
    const Transcript *transcript = &assembly->transcript;
    bool has_spoken = transcript->usage.count || transcript->messages.count;
    return *assembler->ptxas->release || has_spoken || assembly->outcome == ASSEMBLY_TIMED_OUT ||
           ptxas_identify(arena, assembler->ptxas, assembler->time_limit, diagnostics);
}

void assembler_report(Arena *arena, const Prepared *prepared, const Assembly *assembly, const Assembly *first,
                      Diagnostics *diagnostics) {
    ToolSubject subject = {"ptxas", prepared->module->source, &prepared->edits,
                           first && first != assembly ? &first->transcript : NULL, prepared->module};
    if (first)
        subject.tool = arena_format(arena, "ptxas for %s", target_name(assembly->architecture).text);
    diagnose_assembly(arena, assembly, &subject, diagnostics);
}

static bool doubts_resources(const Diagnostics *diagnostics) {
    for_each_item (diagnostic, &diagnostics->listed)
        if ((*diagnostic)->is_for_ptxas && (*diagnostic)->kind == DIAGNOSTIC_RESOURCES)
            return true;
    return false;
}

Assembly *assembler_run_all(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                            Diagnostics *diagnostics) {
    size_t runs = assembler_runs(assembler);
    Assembly *assemblies = ARENA_ARRAY(arena, Assembly, runs);
    /* A doubt of the verifier may be about two functions together, so every shard asks about them all. */
    Prepared asked = *prepared;
    bool is_doubted = diagnostics_leave_to_ptxas(diagnostics), is_taken = true;
    if (is_doubted)
        asked.selection =
            (Selection){prepared->selection.module, prepared->selection.symbols, .stays_whole = true};
    for (size_t run = 0; run < runs; run++) {
        assemblies[run] = assembler_run(arena, assembler, &asked, run);
        if (!came_from_ptxas(arena, assembler, &assemblies[run], diagnostics))
            assemblies[run] = (Assembly){ASSEMBLY_NOT_STARTED, assemblies[run].architecture, .is_void = true};
        is_taken &= assemblies[run].outcome == ASSEMBLY_ACCEPTED;
    }
    /* The front end alone does not count resources. */
    if (is_doubted && is_taken && !(assembler->front_end_only && doubts_resources(diagnostics)))
        diagnostics_overrule_verifier(diagnostics);
    for (size_t run = 0; run < runs; run++)
        if (!assemblies[run].is_void)
            assembler_report(arena, prepared, &assemblies[run], runs > 1 ? assemblies : NULL, diagnostics);
    return assemblies;
}

bool assembler_takes(const Assembler *assembler, Job *job) {
    if (!assembler->ptxas)
        job->diagnostics.status = status_merge(job->diagnostics.status, STATUS_UNCHECKED);
    return assembler->ptxas &&
           (job->diagnostics.status == STATUS_OK || diagnostics_leave_to_ptxas(&job->diagnostics));
}
