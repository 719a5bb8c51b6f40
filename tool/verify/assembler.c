#include "tool/verify/assembler.h"

#include "isa/supplied.h"
#include "tool/binary/container.h"
#include "tool/toolchain/recorded_options.h"
#include "tree/declaration.h"

static bool is_defined_elsewhere(const Module *module, const Symbol *symbol) {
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
static void add_recorded_options(Arena *arena, const Unit *unit, AssemblyRequest *request) {
    const Container *container = unit->input->container;
    if (!container || request->front_end_only)
        return;
    const Entry *entry = &container->entries.items[unit->entry];
    RecordedOptions options = recorded_options_read(arena, entry->recorded);
    for (size_t i = 0; i < request->argument_count; i++)
        VECTOR_PUSH(arena, &options.arguments, request->arguments[i]);
    request->arguments = options.arguments.items;
    request->argument_count = options.arguments.count;
    request->relocatable |= container->bundles.items[entry->bundle].is_relocatable;
}

Prepared assembler_prepare(Arena *arena, const Assembler *assembler, const Unit *unit, Module *module,
                           const Symbols *symbols, const NameTable *shared_names) {
    Prepared prepared = {.source = module->source, .edits = emit_edits(arena, module)};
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
    add_recorded_options(arena, unit, &prepared.request);
    return prepared;
}

Assembly assembler_run(Arena *arena, const Assembler *assembler, const Prepared *prepared, size_t run) {
    AssemblyRequest request = prepared->request;
    if (assembler->architectures.count)
        request.architecture = assembler->architectures.items[run];
    return ptxas_assemble(arena, assembler->ptxas, &request);
}

/* A ptxas that was not identified shows what it is by its messages, and is asked only if there are none. */
static bool came_from_ptxas(Arena *arena, const Assembler *assembler, const Assembly *assembly,
                            Diagnostics *diagnostics) {
    const Transcript *transcript = &assembly->transcript;
    bool has_spoken = transcript->usage.count || transcript->messages.count;
    return *assembler->ptxas->release || has_spoken || assembly->outcome == ASSEMBLY_TIMED_OUT ||
           ptxas_identify(arena, assembler->ptxas, assembler->time_limit, diagnostics);
}

Assembly *assembler_run_all(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                            Diagnostics *diagnostics) {
    size_t runs = assembler_runs(assembler);
    Assembly *assemblies = ARENA_ARRAY(arena, Assembly, runs);
    for (size_t run = 0; run < runs; run++) {
        assemblies[run] = assembler_run(arena, assembler, prepared, run);
        if (!came_from_ptxas(arena, assembler, &assemblies[run], diagnostics)) {
            assemblies[run].outcome = ASSEMBLY_NOT_STARTED;
            continue;
        }
        ToolSubject subject = {"ptxas", prepared->source, &prepared->edits,
                               run ? &assemblies[0].transcript : NULL};
        if (runs > 1)
            subject.tool =
                arena_format(arena, "ptxas for %s", target_name(assemblies[run].architecture).text);
        diagnose_assembly(arena, &assemblies[run], &subject, diagnostics);
    }
    return assemblies;
}

bool assembler_takes(const Assembler *assembler, Job *job) {
    if (!assembler->ptxas)
        job->diagnostics.status = status_merge(job->diagnostics.status, STATUS_UNCHECKED);
    return job->diagnostics.status == STATUS_OK;
}
