#include "tool/repack/stale_code.h"

#include "tool/binary/entry.h"
#include "tool/repack/stale_remedy.h"

typedef struct {
    Repack *repack;
    Arena *scratch;
    Rebuilds rebuilds;
    StaleCode stale;
    VECTOR(const Member *) unreached; /* those with code that has no PTX, and is left alone */
    /* Of the bundle at hand. */
    const Bundle *bundle;
    const Member *member;
    VECTOR(const Entry *) modules; /* one for each target */
    bool has_repeated_target, is_changed;
} Planner;

/* More targets than any toolkit has, which bounds the search for a repeated one. */
enum { MAX_TARGETS = 256 };

static const Entry *module_for(const Planner *planner, Target target) {
    for_each_item (module, &planner->modules)
        if (target_equals((*module)->target, target))
            return *module;
    return NULL;
}

static Location place_of(const Planner *planner) {
    return IN_FILE(member_name(planner->scratch, planner->repack->container, planner->member));
}

static bool goes_to_nvlink(const Cubin *cubin) {
    return cubin->is_relocatable || cubin->is_extensible;
}

static bool is_device_linked(const Planner *planner, const Cubin *cubin) {
    if (cubin->tool.length)
        return text_is(cubin->tool, "nvlink");
    /* Outside an object, nothing tells the result of nvlink from a cubin that was compiled whole. */
    bool may_be_linked = planner->member->device_links || planner->member->kind == FILE_FATBIN;
    return !goes_to_nvlink(cubin) &&
           (planner->bundle->is_relocatable || (may_be_linked && !planner->modules.count));
}

/* What the rewrite of other modules changed that this code may rely on, or NULL. `cubin` is NULL if it is
 * opaque. */
static const char *reached_from_outside(const Planner *planner, const Cubin *cubin) {
    const Reach *reach = planner->repack->reach;
    NameId shared = cubin ? cubin_shared_name(cubin, &reach->functions) : NO_NAME;
    if (shared)
        return arena_format(planner->scratch, "it has no PTX, and shares '%.*s' with code that was rewritten",
                            TEXT_ARG(names_text(&reach->functions, shared)));
    if (reach->changes_indirect_calls)
        return "it has no PTX, and may be the other side of an indirect call that got a contract";
    if (!cubin && names_count(&reach->functions))
        return "it has no PTX, and may share functions with code that was rewritten";
    return NULL;
}

static void add_stale(Planner *planner, Entry *entry, const Cubin *cubin, const char *reason) {
    Arena *arena = planner->repack->arena;
    Stale stale = {.entry = entry,
                   .reason = arena_string(arena, text_of(reason)),
                   .source = cubin ? cubin_source_target(entry, cubin) : entry->target,
                   .is_device_linked = cubin && is_device_linked(planner, cubin)};
    if (!cubin || stale.is_device_linked || goes_to_nvlink(cubin))
        stale.would_disagree = reached_from_outside(planner, stale.is_device_linked ? NULL : cubin);
    VECTOR_PUSH(arena, &planner->stale, stale);
}

/* Returns NULL, or why it cannot be rebuilt. */
static const char *plan_rebuild(Planner *planner, Entry *entry, const Cubin *cubin, Sources sources) {
    Repack *repack = planner->repack;
    if (!sources.is_guess && !change_of(repack, sources.items[0]))
        return NULL;
    Rebuild rebuild = rebuild_like(repack->arena, cubin, sources.items[0]);
    rebuild.cubin = entry;
    rebuild.target = entry->target;
    rebuild.sources = sources;
    rebuild.would_disagree = goes_to_nvlink(cubin) && reached_from_outside(planner, cubin);
    Target target = target_now(repack, sources.items[0]);
    if (rebuild.options.refused.length)
        return arena_format(planner->scratch, "it was assembled with '%.*s', which ptxrw does not pass on",
                            TEXT_ARG(rebuild.options.refused));
    if (!target_runs_on(target, entry->target))
        return arena_format(planner->scratch, "its PTX is now for %s", target_name(target).text);
    VECTOR_PUSH(repack->arena, &planner->rebuilds, rebuild);
    return NULL;
}

/* Returns NULL, or why it is stale. */
static const char *plan_cubin(Planner *planner, Entry *entry, const Cubin *cubin) {
    if (is_device_linked(planner, cubin))
        return planner->is_changed || planner->repack->reach->changes_relocatable_code
                   ? "it is device-linked; rewrite before nvcc -dlink, not after"
                   : NULL;
    Sources sources = cubin_sources(planner->repack->container, entry, cubin);
    if (!planner->is_changed)
        return !sources.count && goes_to_nvlink(cubin) ? reached_from_outside(planner, cubin) : NULL;
    if (planner->has_repeated_target)
        return "the fatbin has several modules for one target, so its source is not known";
    if (sources.count)
        return plan_rebuild(planner, entry, cubin, sources);
    return arena_format(planner->scratch, "it %s from PTX for %s, which is not in the fatbin",
                        sources.is_guess ? "may have come" : "came",
                        target_name(cubin_source_target(entry, cubin)).text);
}

static void inspect_cubin(Planner *planner, Entry *entry) {
    Cubin cubin;
    const char *problem = entry_cubin(planner->scratch, entry, &cubin);
    const char *reason = problem ? arena_format(planner->scratch, "it cannot be read (%s)", problem)
                                 : plan_cubin(planner, entry, &cubin);
    if (reason)
        add_stale(planner, entry, problem ? NULL : &cubin, reason);
}

static void plan_entry(Planner *planner, Entry *entry) {
    if (entry->kind == ENTRY_CUBIN) {
        inspect_cubin(planner, entry);
    } else if (entry->kind == ENTRY_LTO_IR) {
        const char *reason = module_for(planner, entry->target) ? NULL : reached_from_outside(planner, NULL);
        if (planner->is_changed)
            reason = "it is not made from PTX, and nvlink would prefer it";
        if (reason)
            add_stale(planner, entry, NULL, reason);
    } else if (entry->kind != ENTRY_PTX && planner->is_changed) {
        diagnose_as(planner->repack->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place_of(planner),
                    "an entry of the unknown kind %u stays as it is beside rewritten PTX", entry->kind);
    }
}

static void survey_bundle(Planner *planner, const Bundle *bundle) {
    const Container *container = planner->repack->container;
    planner->bundle = bundle;
    planner->modules.count = 0;
    planner->has_repeated_target = planner->is_changed = false;
    for_each_entry (entry, container, bundle) {
        if (entry->kind != ENTRY_PTX)
            continue;
        planner->is_changed |= change_of(planner->repack, entry) != NULL;
        if (planner->modules.count == MAX_TARGETS || module_for(planner, entry->target))
            planner->has_repeated_target = true;
        else
            VECTOR_PUSH(planner->repack->arena, &planner->modules, entry);
    }
}

/* Nothing links with the fatbin of an object that was compiled whole. */
static bool may_be_reached(const Planner *planner) {
    const Reach *reach = planner->repack->reach;
    bool stands_alone = planner->member->kind != FILE_FATBIN && planner->member->kind != FILE_CUBIN &&
                        !planner->bundle->is_relocatable && !planner->member->device_links;
    return !stands_alone && (reach->changes_relocatable_code || reach->changes_indirect_calls ||
                             names_count(&reach->functions));
}

/* After --set-target the driver would pick either of them, and each was compiled for another GPU. */
static void refuse_merged_targets(const Planner *planner) {
    for_each_item (module, &planner->modules) {
        const ChangedModule *changed = change_of(planner->repack, *module);
        if (changed && planner->modules.count > 1 && !target_equals(changed->target, (*module)->target)) {
            diagnose_container(planner->repack->diagnostics, place_of(planner).file,
                               "--set-target would give several modules of one fatbin the same target; "
                               "'ptxrw extract' writes them out");
            return;
        }
    }
}

static void plan_bundle(Planner *planner, const Bundle *bundle) {
    survey_bundle(planner, bundle);
    refuse_merged_targets(planner);
    if (!planner->is_changed && !may_be_reached(planner))
        return;
    for_each_entry (entry, planner->repack->container, bundle) {
        if (!entry_is_removed(entry))
            plan_entry(planner, entry);
        arena_reset(planner->scratch);
    }
}

static void refuse_hidden_code(Planner *planner, const char *reason) {
    Diagnostic *diagnostic = diagnose(planner->repack->diagnostics, DIAGNOSTIC_STALE_CODE, place_of(planner),
                                      "%s would keep the old code: %s", planner->member->hidden_code, reason);
    note(planner->repack->diagnostics, diagnostic, place_of(planner),
         "ptxrw cannot look inside it; build the source under 'ptxrw wrap'");
}

/* Whether it has compiled code that will stay, and no PTX. */
static bool is_out_of_reach(const Planner *planner, const Bundle *bundle) {
    const Container *container = planner->repack->container;
    bool stays = false;
    for_each_entry (entry, container, bundle) {
        if (entry->kind == ENTRY_PTX)
            return false;
        stays |= !entry_is_removed(entry);
    }
    return stays && !bundle_is_empty(planner->scratch, container, bundle);
}

/* A device link is judged by what went into it. nvcc adds one to each program, which without -rdc is empty.
 */
static bool has_code_out_of_reach(const Planner *planner, const Member *member) {
    bool links_code = member->kind != FILE_LINKED;
    size_t count = 0;
    for (size_t i = member->bundles.first; i < member->bundles.end; i++) {
        const Bundle *bundle = &planner->repack->container->bundles.items[i];
        links_code |= bundle->is_relocatable;
        count += is_out_of_reach(planner, bundle);
    }
    return count > (links_code ? member->device_links : 0);
}

static void plan_member(Planner *planner, const Member *member) {
    const Container *container = planner->repack->container;
    size_t earlier = planner->repack->diagnostics->errors + planner->stale.count;
    bool is_changed = false, lacks_ptx = member->hidden_code && member->bundles.first == member->bundles.end;
    const char *reason = lacks_ptx ? reached_from_outside(planner, NULL) : NULL;
    planner->member = member;
    for (size_t i = member->bundles.first; i < member->bundles.end; i++) {
        plan_bundle(planner, &container->bundles.items[i]);
        is_changed |= planner->is_changed;
    }
    if (is_changed && member->hidden_code)
        reason = "it has a copy of its own, which the linker may prefer";
    if (reason)
        refuse_hidden_code(planner, reason);
    if (planner->repack->diagnostics->errors + planner->stale.count == earlier &&
        (lacks_ptx || has_code_out_of_reach(planner, member)))
        VECTOR_PUSH(planner->repack->arena, &planner->unreached, member);
}

/* A rule may have been meant for it, or it may hold another copy of a template's kernel. */
static void warn_of_unreached(Planner *planner) {
    size_t others = planner->unreached.count - 1;
    planner->member = planner->unreached.items[0];
    diagnose_as(
        planner->repack->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place_of(planner),
        "%sdevice code here%s has no PTX that ptxrw can read, so it stays as it was; if the rewrite is "
        "meant for it too, build it under 'ptxrw wrap'",
        planner->member->kind == FILE_LINKED ? "some " : "",
        others ? arena_format(planner->scratch, ", and in %zu more of the members,", others) : "");
}

static bool holds_ptx(const Container *container) {
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_PTX)
            return true;
    return false;
}

Rebuilds stale_code_plan(Repack *repack) {
    if (!repack->reach->changes_anything)
        return (Rebuilds){0};
    Planner planner = {.repack = repack, .scratch = arena_child(repack->arena)};
    for_each_item (member, &repack->container->members)
        plan_member(&planner, member);
    stale_code_settle(repack, &planner.stale);
    /* A file with no PTX at all had its warning when it was read. */
    if (planner.unreached.count && holds_ptx(repack->container))
        warn_of_unreached(&planner);
    arena_release(planner.scratch);
    return planner.rebuilds;
}
