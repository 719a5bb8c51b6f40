#include "tool/tune/sites.h"

#include "check/abi/signature.h"
#include "ir/block_size_use.h"
#include "ir/kernel_traits.h"
#include "ir/own_names.h"
#include "ir/parameter_uses.h"
#include "rewrite/profile.h"
#include "tool/binary/entry.h"
#include "tool/binary/sources.h"
#include "tool/verify/outline.h"

typedef struct {
    Job *job;
    Module *module;
    const Symbols *symbols;
    bool is_relocatable;
    Outline outline;
    const Piece **piece_of; /* by symbol; NULL if the module must stay whole */
    Text whole;
    Analyser analyser;
    const BlockSizeUse *block_size, *grid_size;
    const Traits *traits;
    Architectures built_for, unseen;
} Cutter;

bool kernel_has_versions(const Module *module, const Function *kernel) {
    for_each_statement (statement, &kernel->body)
        if (is_own_label(module, statement, VERSION_LABEL))
            return true;
    return false;
}

static Module *as_compiled(Job *job) {
    if (!remove_prologues_and_versions(job->module))
        return job->module;
    return pipeline_parse(job->arena, job->unit->name, pipeline_text(job->arena, job->module),
                          &job->diagnostics);
}

/* NULL if that is not embedded, or the cubin cannot be read. */
static const Entry *source_of(Arena *arena, const Container *container, const Entry *entry) {
    Arena *scratch = arena_child(arena);
    Cubin cubin;
    Sources sources = {0};
    if (!entry_cubin(scratch, entry, &cubin))
        sources = cubin_sources(container, entry, &cubin);
    arena_release(scratch);
    return sources.count ? sources.items[0] : NULL;
}

/* A rule holds for every GPU that the source is built for, and a version's registers differ among them. */
static void find_architectures(Cutter *cutter, Ptxas *ptxas) {
    Job *job = cutter->job;
    VECTOR_PUSH(&job->kept, &cutter->built_for, cutter->module->target);
    const Container *container = job->unit->input->container;
    if (!container)
        return;
    const Entry *own = &container->entries.items[job->unit->entry];
    for_each_entry (entry, container, &container->bundles.items[own->bundle]) {
        if (entry->kind != ENTRY_CUBIN || architectures_find(&cutter->built_for, entry->target.number))
            continue;
        const Entry *source = source_of(job->arena, container, entry);
        if (!source)
            VECTOR_PUSH(&job->kept, &cutter->unseen, entry->target);
        else if (source == own && ptxas_lowest_architecture(job->arena, ptxas, entry->target).number)
            VECTOR_PUSH(&job->kept, &cutter->built_for, entry->target);
    }
}

static Cutter cutter_of(Job *job, Module *module, const Assembler *assembler) {
    Arena *arena = job->arena;
    const Symbols *symbols = symbols_collect(arena, module);
    bool is_relocatable =
        assembler_prepare(arena, assembler, job->unit, module, symbols, NULL).request.relocatable;
    Cutter cutter = {.job = job,
                     .module = module,
                     .symbols = symbols,
                     .is_relocatable = is_relocatable,
                     .outline = outline_of(arena, module, symbols, !is_relocatable),
                     .piece_of = ARENA_ARRAY(arena, const Piece *, symbols->all.count),
                     .analyser = analyser_new(arena, module),
                     .block_size = block_size_uses(arena, module, symbols),
                     .grid_size = grid_size_uses(arena, module, symbols),
                     .traits = kernel_traits(arena, module, symbols)};
    for_each_item (piece, &cutter.outline.pieces)
        for_each_item (statement, &piece->statements)
            cutter
                .piece_of[symbols_find(symbols, outline_function(&cutter.outline, *statement)->name)->index] =
                piece;
    find_architectures(&cutter, assembler->ptxas);
    return cutter;
}

/* Unlike outline_cut it keeps no blank lines, so that many kernels of a large module take little room. */
static Text text_of_piece(const Cutter *cutter, const Piece *piece) {
    const Module *module = cutter->module;
    Arena *scratch = arena_child(cutter->job->arena);
    Buffer text = {0};
    for (size_t i = 0, next = 0; i < module->top.count; i++) {
        bool is_in_piece = next < piece->statements.count && piece->statements.items[next] == i;
        next += is_in_piece;
        if (!is_in_piece && module->top.items[i].kind == STATEMENT_FUNCTION)
            continue;
        buffer_append(scratch, &text, source_text(module->source, module->top.items[i].span));
        buffer_append(scratch, &text, TEXT("\n"));
    }
    Text kept = {arena_string(&cutter->job->kept, buffer_text(scratch, &text)), text.count};
    arena_release(scratch);
    return kept;
}

static Text text_for(Cutter *cutter, const Symbol *symbol) {
    if (cutter->piece_of[symbol->index])
        return text_of_piece(cutter, cutter->piece_of[symbol->index]);
    Text source = {cutter->module->source->text, cutter->module->source->size};
    if (!cutter->whole.data)
        cutter->whole = (Text){arena_string(&cutter->job->kept, source), source.length};
    return cutter->whole;
}

static bool is_at(const ParameterUse *use, const Place *place) {
    return use->index == place->index && use->is_field == (place->type != DIRECTIVE_NONE) &&
           (!use->is_field ||
            (use->offset == place->offset && directive_size(use->type) == directive_size(place->type)));
}

static void find_worths(Cutter *cutter, const Symbol *symbol, const Launches *launches, Site *site) {
    Function *kernel = symbol->definition;
    BlockSizeUse block = cutter->block_size[symbol->index];
    if (block.reads && !function_directive(kernel, DIRECTIVE_REQNTID))
        site->worths[COLUMN_NTID] = block.divides ? WORTH_DIVISOR : WORTH_READ;
    site->worths[COLUMN_NCTAID] = cutter->grid_size[symbol->index].divides ? WORTH_DIVISOR : WORTH_NOTHING;
    ParameterUses uses = parameter_uses(cutter->job->arena, &cutter->analyser, kernel);
    for (unsigned column = FIRST_PARAMETER_COLUMN; column < launches->columns; column++)
        for_each_item (use, &uses) {
            if (!is_at(use, &launches->places[column]))
                continue;
            site->worths[column] = use->uses & USE_DIVISOR ? WORTH_DIVISOR
                                   : use->uses & USE_LOOP  ? WORTH_LOOP
                                                           : WORTH_BRANCH;
            site->types[column] = use->is_field ? launches->places[column].type : use->type;
        }
}

static void complete(Cutter *cutter, Site *site, const Launches *launches) {
    const Module *module = cutter->module;
    const Symbol *symbol = symbols_find(cutter->symbols, names_find(&module->names, text_of(site->name)));
    site->signature = function_signature(&cutter->job->kept, module, symbol->definition).data;
    site->text = text_for(cutter, symbol);
    site->is_relocatable = cutter->is_relocatable;
    site->built_for = cutter->built_for;
    site->unseen = cutter->unseen;
    site->calls_outside = cutter->traits[symbol->index] & TRAIT_CALLS_OUTSIDE;
    site->lacks_original = kernel_has_versions(module, symbol->definition);
    find_worths(cutter, symbol, launches, site);
}

void sites_find(Job *job, void *context) {
    const SiteSearch *search = context;
    ModuleSites *found = job->result = ARENA_NEW(&job->kept, ModuleSites);
    for_each_item (function, &job->module->functions) {
        if ((*function)->kind != FUNCTION_KERNEL || !(*function)->has_body)
            continue;
        const char *name = arena_string(&job->kept, name_text(job->module, (*function)->name));
        NameId profiled = names_find(&search->profile->names, name_in_any_build(job->arena, text_of(name)));
        VECTOR_PUSH(&job->kept, &found->kernels, name);
        if (profiled)
            VECTOR_PUSH(&job->kept, &found->sites,
                        (Site){.job = job,
                               .name = name,
                               .profiled = profiled,
                               .had_versions = kernel_has_versions(job->module, *function)});
    }
    Module *module = found->sites.count ? as_compiled(job) : NULL;
    if (!module)
        return;
    Cutter cutter = cutter_of(job, module, search->assembler);
    for_each_item (site, &found->sites)
        complete(&cutter, site, search->profile->kernels.items[site->profiled - 1]);
}
