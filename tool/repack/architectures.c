#include "tool/repack/architectures.h"

#include "tool/binary/entry.h"
#include "tool/repack/gpus.h"

/* NVIDIA does not say which of sm_90 and sm_90a the driver would take, so both stay. */
static void mark_chosen(const Repack *repack, const Bundle *bundle, const Architectures *gpus,
                        bool *is_chosen) {
    for_each_item (gpu, gpus) {
        const Entry *best = best_cubin(repack, bundle, gpu->number);
        for_each_entry (entry, repack->container, bundle)
            is_chosen[entry - repack->container->entries.items] |=
                best && entry->target.number == best->target.number &&
                cubin_loads_on(entry->target, gpu->number);
    }
}

void architectures_prune(Repack *repack) {
    Container *container = repack->container;
    if (!repack->options->keep.count)
        return;
    bool *is_chosen = ARENA_ARRAY(repack->arena, bool, container->entries.count);
    for_each_item (bundle, &container->bundles) {
        mark_chosen(repack, bundle, &repack->options->keep, is_chosen);
        /* Or such a GPU would lose its own cubin, and get one from older PTX. */
        mark_chosen(repack, bundle, &repack->options->add, is_chosen);
    }
    for_each_item (entry, &container->entries) {
        if (entry->kind != ENTRY_CUBIN || !entry->header.length ||
            is_chosen[entry - container->entries.items])
            continue;
        entry_remove(entry);
        repack->counts.dropped++;
    }
}

/* Why a fatbin has not got what was asked for. */
typedef enum { GAP_NONE, GAP_NOTHING_RUNS, GAP_OLDER_PTX, GAP_HIDES_PTX, GAP_DEVICE_LINKED, GAP_COUNT } Gap;

static const char *const gap_messages[GAP_COUNT] = {
    [GAP_NOTHING_RUNS] = "has nothing that it can run",
    [GAP_OLDER_PTX] = "gets no new cubin, since it loads one that is newer than the PTX,",
    [GAP_HIDES_PTX] = ("gets no new cubin, since a later GPU would load it in place of newer PTX (add that "
                       "GPU too, or leave it out with --keep-arch),"),
    [GAP_DEVICE_LINKED] = "gets no new cubin, since the code is device-linked,",
};

/* The cubin beside a module whose options a new one should have: one that came from it. */
static Rebuild plan_like_siblings(const Repack *repack, Arena *scratch, const Entry *module) {
    Compression compression = module->compression;
    Version release = 0;
    for_each_entry (entry, repack->container, bundle_of(repack, module)) {
        Cubin cubin;
        arena_reset(scratch);
        if (entry->kind != ENTRY_CUBIN || entry_cubin(scratch, entry, &cubin))
            continue;
        compression = entry->compression;
        release = cubin.release;
        if (cubin.source_number != module->target.number || text_is(cubin.tool, "nvlink"))
            continue;
        Rebuild rebuild = rebuild_like(repack->arena, &cubin, module);
        rebuild.compression = compression;
        return rebuild;
    }
    Rebuild rebuild = rebuild_like(repack->arena, NULL, module);
    rebuild.compression = compression;
    rebuild.release = release;
    return rebuild;
}

typedef struct {
    Repack *repack;
    Arena *scratch;
    Rebuilds additions;
} Planner;

static Target new_cubin_target(const Repack *repack, const Entry *module, Target gpu) {
    Target source = target_now(repack, module);
    return (Target){gpu.number, (char)(source.suffix && gpu.suffix != 'a' ? source.suffix : gpu.suffix)};
}

static bool gets_cubin_from(const Repack *repack, const Entry *module, unsigned gpu) {
    for_each_item (listed, &repack->options->add)
        if (best_module(repack, bundle_of(repack, module), listed->number) == module &&
            cubin_loads_on(new_cubin_target(repack, module, *listed), gpu))
            return true;
    return false;
}

/* The driver takes any cubin that it can load before the best PTX. */
static bool would_hide_newer_ptx(const Repack *repack, const Entry *module, Target added) {
    const Bundle *bundle = bundle_of(repack, module);
    for (unsigned gpu = added.number; (gpu = next_gpu_for(repack, added, gpu));) {
        const Entry *own = best_module(repack, bundle, gpu);
        if (own && own != module && !best_cubin(repack, bundle, gpu) && !gets_cubin_from(repack, own, gpu))
            return true;
    }
    return false;
}

static void plan_addition(Planner *planner, const Entry *module, Target gpu) {
    Repack *repack = planner->repack;
    Rebuild addition = plan_like_siblings(repack, planner->scratch, module);
    addition.target = new_cubin_target(repack, module, gpu);
    addition.sources = (Sources){.items = {module}, .count = 1};
    addition.is_relocatable |= bundle_of(repack, module)->is_relocatable;
    if (addition.options.refused.length)
        diagnose_container(repack->diagnostics, entry_name(planner->scratch, repack->container, module),
                           arena_format(planner->scratch,
                                        "--add-arch cannot assemble this module: it was built with '%.*s', "
                                        "which ptxrw does not pass on",
                                        TEXT_ARG(addition.options.refused)));
    else
        VECTOR_PUSH(repack->arena, &planner->additions, addition);
}

static bool has_lto_for(const Repack *repack, const Bundle *bundle, Target gpu) {
    for_each_entry (entry, repack->container, bundle)
        if (entry->kind == ENTRY_LTO_IR && entry->target.number <= gpu.number)
            return true;
    return false;
}

/* Where the result of nvlink has no cubin for a GPU, the driver links the PTX of what went into it. */
static bool has_relocatable_ptx(const Repack *repack, const Member *member, Target gpu) {
    for (size_t i = member->bundles.first; i < member->bundles.end; i++)
        if (repack->container->bundles.items[i].is_relocatable &&
            best_module(repack, &repack->container->bundles.items[i], gpu.number))
            return true;
    return member->kind == FILE_OBJECT;
}

static Gap serve(Planner *planner, const Bundle *bundle, Target gpu, bool adds) {
    const Repack *repack = planner->repack;
    const Member *member = &repack->container->members.items[bundle->member];
    const Entry *cubin = best_cubin(repack, bundle, gpu.number),
                *module = best_module(repack, bundle, gpu.number);
    if ((member->kind == FILE_LINKED && bundle->is_relocatable) ||
        (cubin && (!adds || !module || cubin->target.number == gpu.number)))
        return GAP_NONE;
    if (cubin && target_is_older(module->target, cubin->target)) /* --set-target makes no code newer */
        return GAP_OLDER_PTX;
    if (module && adds && would_hide_newer_ptx(repack, module, new_cubin_target(repack, module, gpu)))
        return GAP_HIDES_PTX;
    if (module && adds)
        plan_addition(planner, module, gpu);
    if (module || has_lto_for(repack, bundle, gpu) ||
        bundle_is_empty(planner->scratch, repack->container, bundle))
        return GAP_NONE;
    if (member->device_links && !bundle->is_relocatable && has_relocatable_ptx(repack, member, gpu))
        return adds ? GAP_DEVICE_LINKED : GAP_NONE;
    return GAP_NOTHING_RUNS;
}

static void serve_everywhere(Planner *planner, Target gpu, bool adds) {
    const Container *container = planner->repack->container;
    size_t counts[GAP_COUNT] = {0};
    for_each_item (bundle, &container->bundles)
        counts[serve(planner, bundle, gpu, adds)]++;
    for (Gap gap = GAP_NONE + 1; gap < GAP_COUNT; gap++)
        if (counts[gap])
            diagnose_as(planner->repack->diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING,
                        IN_FILE(container->name), "%s %s in %s", target_name(gpu).text, gap_messages[gap],
                        container->bundles.count == 1
                            ? "this fatbin"
                            : arena_format(planner->scratch, "%zu of the %zu fatbins", counts[gap],
                                           container->bundles.count));
}

Rebuilds architectures_plan_additions(Repack *repack) {
    const BinaryOptions *options = repack->options;
    Planner planner = {.repack = repack, .scratch = arena_child(repack->arena)};
    for_each_item (gpu, &options->add)
        if (architectures_find(&options->add, gpu->number) == gpu)
            serve_everywhere(&planner, *gpu, true);
    for_each_item (gpu, &options->keep)
        if (architectures_find(&options->keep, gpu->number) == gpu &&
            !architectures_find(&options->add, gpu->number))
            serve_everywhere(&planner, *gpu, false);
    arena_release(planner.scratch);
    return planner.additions;
}
