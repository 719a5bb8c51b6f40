#include "tool/repack/stale_code.h"

#include "tool/binary/cubin.h"
#include "tool/binary/entry.h"

typedef struct {
    Arena *arena, *scratch;
    const Staleness *given;
    Diagnostics *diagnostics;
    Rebuilds rebuilds;
    VECTOR(const Member *) unreached; /* those with code that has no PTX, and is left alone */
    /* Of the bundle at hand. */
    const Bundle *bundle;
    const Member *member;
    VECTOR(const Entry *) modules; /* one for each target */
    bool has_repeated_target, is_changed;
} Planner;

/* More targets than any toolkit has, which bounds the search for a cubin's source. */
enum { MAX_TARGETS = 256 };

static const ChangedModule *change_of(const Planner *planner, const Entry *module) {
    return planner->given->changed[module - planner->given->container->entries.items];
}

static const Entry *module_for(const Planner *planner, Target target) {
    for_each_item (module, &planner->modules)
        if (target_equals((*module)->target, target))
            return *module;
    return NULL;
}

static bool some_module_runs_on(const Planner *planner, Target gpu) {
    for_each_item (module, &planner->modules) {
        const ChangedModule *changed = change_of(planner, *module);
        if (target_runs_on(changed ? changed->target : (*module)->target, gpu))
            return true;
    }
    return false;
}

static Location place_of(const Planner *planner) {
    return IN_FILE(member_name(planner->scratch, planner->given->container, planner->member));
}

static const char *describe(const Planner *planner, const Entry *entry) {
    return arena_format(planner->scratch, "the %s for %s", entry->kind == ENTRY_CUBIN ? "cubin" : "LTO IR",
                        target_name(entry->target).text);
}

static void drop(Planner *planner, Entry *entry, const char *reason) {
    entry->replacement = TEXT("");
    if (planner->modules.count && !some_module_runs_on(planner, entry->target))
        diagnose_as(planner->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place_of(planner),
                    "dropped %s, and no PTX beside it can run on that GPU", describe(planner, entry));
    else
        diagnose(planner->diagnostics, DIAGNOSTIC_REMARK, place_of(planner), "dropped %s: %s",
                 describe(planner, entry), reason);
}

static void refuse_or_drop(Planner *planner, Entry *entry, const char *reason) {
    /* Where linked code is missing, the driver links the PTX of the objects that went into it. */
    bool has_fallback = planner->modules.count ||
                        (planner->member->registers_linked_code && !planner->bundle->is_relocatable);
    if (has_fallback && planner->given->drop_stale) {
        drop(planner, entry, reason);
        return;
    }
    Diagnostic *diagnostic = diagnose(planner->diagnostics, DIAGNOSTIC_STALE_CODE, place_of(planner),
                                      "%s would keep the old code: %s", describe(planner, entry), reason);
    note(planner->diagnostics, diagnostic, place_of(planner), "%s",
         has_fallback
             ? "'rewrite --drop-stale' removes it, so that the driver compiles the PTX; or build the "
               "source under 'ptxrw wrap'"
             : "there is no PTX to take its place; build its source under 'ptxrw wrap', or with PTX");
}

/* The cubin's own record comes first: nvcc leaves -ewp and -Ofc out of the one beside the PTX, and clang
 * everything. */
static RecordedOptions options_of(Arena *arena, const Cubin *cubin, const Entry *source) {
    if (cubin->tool.length)
        return recorded_options_read(arena, cubin->tool_options);
    RecordedOptions options = recorded_options_read(arena, source->recorded);
    if (cubin->is_extensible)
        VECTOR_PUSH(arena, &options.arguments, "-ewp");
    return options;
}

static void plan_rebuild(Planner *planner, Entry *entry, const Cubin *cubin, const Entry *source) {
    Rebuild rebuild = {.cubin = entry,
                       .source = source,
                       .options = options_of(planner->arena, cubin, source),
                       .options_are_known = cubin->tool.length || source->recorded.length,
                       .is_relocatable = cubin->is_relocatable,
                       .header_holds_compatibility = text_equals(entry->recorded, cubin->compatibility),
                       .release = cubin->release};
    Target target = change_of(planner, source)->target;
    if (rebuild.options.refused.length)
        refuse_or_drop(planner, entry,
                       arena_format(planner->scratch,
                                    "it was assembled with '%.*s', which ptxrw does not pass on",
                                    TEXT_ARG(rebuild.options.refused)));
    else if (!target_runs_on(target, entry->target))
        refuse_or_drop(planner, entry,
                       arena_format(planner->scratch, "its PTX is now for %s", target_name(target).text));
    else
        VECTOR_PUSH(planner->arena, &planner->rebuilds, rebuild);
}

static bool goes_to_nvlink(const Cubin *cubin) {
    return cubin->is_relocatable || cubin->is_extensible;
}

static bool is_device_linked(const Planner *planner, const Cubin *cubin) {
    if (cubin->tool.length)
        return text_is(cubin->tool, "nvlink");
    /* Outside an object, nothing tells the result of nvlink from a cubin that was compiled whole. */
    bool may_be_linked = planner->member->registers_linked_code || planner->member->kind == FILE_FATBIN;
    return !goes_to_nvlink(cubin) &&
           (planner->bundle->is_relocatable || (may_be_linked && !planner->modules.count));
}

/* Why the rewrite of other modules concerns this code, or NULL. `cubin` is NULL if it is opaque. */
static const char *reached_from_outside(const Planner *planner, const Cubin *cubin) {
    const Reach *reach = planner->given->reach;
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

static void plan_cubin(Planner *planner, Entry *entry, const Cubin *cubin) {
    if (is_device_linked(planner, cubin)) {
        if (planner->is_changed || planner->given->reach->changes_relocatable_code)
            refuse_or_drop(planner, entry, "it is device-linked; rewrite before nvcc -dlink, not after");
        return;
    }
    /* PTX for another target may be other code, by way of __CUDA_ARCH__. Only the very source will do. */
    Target wanted = entry->target;
    if (cubin->source_number)
        wanted.number = (uint16_t)cubin->source_number;
    const Entry *source = module_for(planner, wanted);
    const char *reason = NULL;
    if (planner->is_changed && planner->has_repeated_target)
        reason = "the fatbin has several modules for one target, so its source is not known";
    else if (source && change_of(planner, source))
        plan_rebuild(planner, entry, cubin, source);
    else if (!source && planner->is_changed)
        reason = arena_format(planner->scratch, "it %s from PTX for %s, which is not in the fatbin",
                              wanted.suffix ? "may have come" : "came", target_name(wanted).text);
    else if (!source && goes_to_nvlink(cubin))
        reason = reached_from_outside(planner, cubin);
    if (reason)
        refuse_or_drop(planner, entry, reason);
}

static void inspect_cubin(Planner *planner, Entry *entry) {
    Text bytes;
    Cubin cubin;
    const char *problem = entry_contents(planner->scratch, entry, &bytes);
    if (!problem)
        problem = cubin_inspect(planner->scratch, bytes, &cubin);
    if (problem)
        refuse_or_drop(planner, entry, arena_format(planner->scratch, "it cannot be read (%s)", problem));
    else
        plan_cubin(planner, entry, &cubin);
}

static void plan_entry(Planner *planner, Entry *entry) {
    if (entry->kind == ENTRY_CUBIN) {
        inspect_cubin(planner, entry);
    } else if (entry->kind == ENTRY_LTO_IR) {
        const char *reason = module_for(planner, entry->target) ? NULL : reached_from_outside(planner, NULL);
        if (planner->is_changed)
            reason = "it is not made from PTX, and nvlink would prefer it";
        if (reason)
            refuse_or_drop(planner, entry, reason);
    } else if (entry->kind != ENTRY_PTX && planner->is_changed) {
        diagnose_as(planner->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place_of(planner),
                    "an entry of the unknown kind %u stays as it is beside rewritten PTX", entry->kind);
    }
}

static void survey_bundle(Planner *planner, const Bundle *bundle) {
    const Container *container = planner->given->container;
    planner->bundle = bundle;
    planner->modules.count = 0;
    planner->has_repeated_target = planner->is_changed = false;
    for (size_t i = bundle->entries.first; i < bundle->entries.end; i++) {
        const Entry *entry = &container->entries.items[i];
        if (entry->kind != ENTRY_PTX)
            continue;
        planner->is_changed |= change_of(planner, entry) != NULL;
        if (planner->modules.count == MAX_TARGETS || module_for(planner, entry->target))
            planner->has_repeated_target = true;
        else
            VECTOR_PUSH(planner->arena, &planner->modules, entry);
    }
}

/* Nothing links with the fatbin of an object that was compiled whole. */
static bool may_be_reached(const Planner *planner) {
    const Reach *reach = planner->given->reach;
    bool stands_alone = planner->member->kind == FILE_OBJECT && !planner->bundle->is_relocatable &&
                        !planner->member->registers_linked_code;
    return !stands_alone && (reach->changes_relocatable_code || reach->changes_indirect_calls ||
                             names_count(&reach->functions));
}

/* After --set-target the driver would pick either of them, and each was compiled for another GPU. */
static void refuse_merged_targets(const Planner *planner) {
    for_each_item (module, &planner->modules) {
        const ChangedModule *changed = change_of(planner, *module);
        if (changed && planner->modules.count > 1 && !target_equals(changed->target, (*module)->target)) {
            diagnose_container(planner->diagnostics, place_of(planner).file,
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
    for (size_t i = bundle->entries.first; i < bundle->entries.end; i++) {
        plan_entry(planner, &planner->given->container->entries.items[i]);
        arena_reset(planner->scratch);
    }
}

static void refuse_hidden_code(Planner *planner, const char *reason) {
    Diagnostic *diagnostic = diagnose(planner->diagnostics, DIAGNOSTIC_STALE_CODE, place_of(planner),
                                      "%s would keep the old code: %s", planner->member->hidden_code, reason);
    note(planner->diagnostics, diagnostic, place_of(planner),
         "ptxrw cannot look inside it; build the source under 'ptxrw wrap'");
}

static void plan_member(Planner *planner, const Member *member) {
    const Container *container = planner->given->container;
    size_t errors = planner->diagnostics->errors;
    bool is_changed = false, lacks_ptx = member->hidden_code && member->bundles.first == member->bundles.end;
    const char *reason = lacks_ptx ? reached_from_outside(planner, NULL) : NULL;
    planner->member = member;
    for (size_t i = member->bundles.first; i < member->bundles.end; i++) {
        const Bundle *bundle = &container->bundles.items[i];
        plan_bundle(planner, bundle);
        is_changed |= planner->is_changed;
        lacks_ptx |= !planner->modules.count && bundle->entries.first < bundle->entries.end &&
                     !member->registers_linked_code;
    }
    if (is_changed && member->hidden_code)
        reason = "it has a copy of its own, which the linker may prefer";
    if (reason)
        refuse_hidden_code(planner, reason);
    if (lacks_ptx && planner->diagnostics->errors == errors)
        VECTOR_PUSH(planner->arena, &planner->unreached, member);
}

/* A rule may have been meant for it, or it may hold another copy of a template's kernel. */
static void warn_of_unreached(Planner *planner) {
    size_t others = planner->unreached.count - 1;
    planner->member = planner->unreached.items[0];
    diagnose_as(planner->diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place_of(planner),
                "device code here%s has no PTX that ptxrw can read, so it stays as it was; if the rewrite is "
                "meant for it too, build it under 'ptxrw wrap'",
                others ? arena_format(planner->scratch, ", and in %zu more of the members,", others) : "");
}

static bool holds_ptx(const Container *container) {
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_PTX)
            return true;
    return false;
}

Rebuilds stale_code_plan(Arena *arena, const Staleness *staleness, Diagnostics *diagnostics) {
    if (!staleness->reach->changes_anything)
        return (Rebuilds){0};
    Planner planner = {
        .arena = arena, .scratch = arena_child(arena), .given = staleness, .diagnostics = diagnostics};
    for_each_item (member, &staleness->container->members)
        plan_member(&planner, member);
    /* A file with no PTX at all had its warning when it was read. */
    if (planner.unreached.count && holds_ptx(staleness->container))
        warn_of_unreached(&planner);
    arena_release(planner.scratch);
    return planner.rebuilds;
}

void stale_code_give_up(Arena *scratch, const Staleness *staleness, Entry *cubin, const char *reason,
                        Diagnostics *diagnostics) {
    const Container *container = staleness->container;
    Planner planner = {.arena = scratch,
                       .scratch = scratch,
                       .given = staleness,
                       .diagnostics = diagnostics,
                       .member = entry_member(container, cubin)};
    survey_bundle(&planner, &container->bundles.items[cubin->bundle]);
    refuse_or_drop(&planner, cubin, reason);
}
