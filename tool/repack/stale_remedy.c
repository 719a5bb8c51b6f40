#include "tool/repack/stale_remedy.h"

#include "tool/binary/entry.h"
#include "tool/binary/sources.h"
#include "tool/repack/gpus.h"

static bool has_modules(const Repack *repack, const Bundle *bundle) {
    for_each_entry (entry, repack->container, bundle)
        if (entry->kind == ENTRY_PTX)
            return true;
    return false;
}

static bool came_from_older_ptx(const Repack *repack, const Entry *entry, Target source) {
    Arena *scratch = arena_child(repack->arena);
    Cubin cubin;
    bool is_older =
        entry_cubin(scratch, entry, &cubin) || target_is_older(cubin_source_target(entry, &cubin), source);
    arena_release(scratch);
    return is_older;
}

static bool gpu_falls_to_older_code(const Repack *repack, const Stale *stale, unsigned gpu) {
    const Bundle *bundle = bundle_of(repack, stale->entry);
    const Entry *module = best_module(repack, bundle, gpu), *chosen = best_cubin(repack, bundle, gpu);
    if (chosen && chosen->target.number > stale->entry->target.number)
        return false;
    if (!module || target_is_older(module->target, stale->source))
        return true;
    for_each_entry (entry, repack->container, bundle)
        if (entry != stale->entry && entry->kind == ENTRY_CUBIN && !entry_is_removed(entry) &&
            cubin_loads_on(entry->target, gpu) && came_from_older_ptx(repack, entry, stale->source))
            return true;
    return false;
}

/* Host code may choose a layout of its data by the GPU, and count on that GPU's own code. */
static bool falls_to_older_code(const Repack *repack, const Stale *stale) {
    for (unsigned gpu = 0; (gpu = next_gpu_for(repack, stale->entry->target, gpu));)
        if (gpu_falls_to_older_code(repack, stale, gpu))
            return true;
    return false;
}

/* Each returns NULL if the option will do. */
static const char *objection_to_dropping(const Repack *repack, const Stale *stale) {
    const Member *member = entry_member(repack->container, stale->entry);
    const Bundle *bundle = bundle_of(repack, stale->entry);
    if (member->kind == FILE_LINKED && stale->is_device_linked)
        return "a linked file needs its device-linked code";
    /* Where linked code is missing, the driver links the PTX of the objects that went into it. */
    if (!has_modules(repack, bundle) && !(member->device_links && !bundle->is_relocatable))
        return "there is no PTX to take its place";
    if (member->kind == FILE_LINKED && falls_to_older_code(repack, stale))
        return "a GPU would be left with older code or none, and the host code may count on its own";
    return NULL;
}

static const char *objection_to_keeping(const Stale *stale) {
    return stale->would_disagree ? "a contract or a --whole-program fold reaches it from other modules"
                                 : NULL;
}

/* Stale code of one member that has the same fate, for the same reason. */
typedef struct {
    const Stale *first;
    const char *place, *what;
    const char *against_dropping, *against_keeping;
    bool strands_gpu;
    size_t count;
} Group;

static void advise(const Repack *repack, Diagnostic *diagnostic, const Group *group) {
    Diagnostics *diagnostics = repack->diagnostics;
    Location place = IN_FILE(group->place);
    if (!group->against_dropping)
        note(diagnostics, diagnostic, place,
             "'rewrite --drop-stale' removes it, so that the driver compiles the PTX");
    else if (repack->options->drop_stale)
        note(diagnostics, diagnostic, place, "it cannot be dropped: %s", group->against_dropping);
    if (!group->against_keeping)
        note(diagnostics, diagnostic, place,
             "'rewrite --keep-stale' leaves it, so that its GPU runs the old code");
    else if (repack->options->keep_stale)
        note(diagnostics, diagnostic, place, "it cannot be kept: %s", group->against_keeping);
    bool may_prune = entry_member(repack->container, group->first->entry)->kind == FILE_LINKED &&
                     group->against_dropping && !group->first->is_device_linked &&
                     !repack->options->keep.count;
    if (may_prune)
        note(diagnostics, diagnostic, place,
             "'rewrite --keep-arch LIST' removes it, if its GPU is none of yours");
    if (group->against_dropping && !may_prune)
        note(diagnostics, diagnostic, place, "to rewrite it too, build its source under 'ptxrw wrap'");
}

static bool is_dropped(const Repack *repack, const Group *group) {
    return repack->options->drop_stale && !group->against_dropping;
}

static bool is_kept(const Repack *repack, const Group *group) {
    return repack->options->keep_stale && !group->against_keeping;
}

static void tell(Repack *repack, const Group *group) {
    Diagnostics *diagnostics = repack->diagnostics;
    Location place = IN_FILE(group->place);
    const char *what = group->count == 1
                           ? group->what
                           : arena_format(repack->arena, "%s, in %zu places,", group->what, group->count);
    const char *reason = group->first->reason;
    if (is_dropped(repack, group) && group->strands_gpu)
        diagnose_as(diagnostics, DIAGNOSTIC_STALE_CODE, SEVERITY_WARNING, place,
                    "dropped %s, and no PTX beside it can run on that GPU", group->what);
    else if (is_dropped(repack, group))
        diagnose(diagnostics, DIAGNOSTIC_REMARK, place, "%s is dropped: %s", what, reason);
    else if (is_kept(repack, group))
        diagnose(diagnostics, DIAGNOSTIC_REMARK, place, "%s keeps the old code: %s", what, reason);
    else
        advise(repack,
               diagnose(diagnostics, DIAGNOSTIC_STALE_CODE, place, "%s would keep the old code: %s", what,
                        reason),
               group);
}

static Group group_of(const Repack *repack, const Stale *stale) {
    const Entry *entry = stale->entry;
    const Bundle *bundle = bundle_of(repack, entry);
    return (Group){
        .first = stale,
        .place = member_name(repack->arena, repack->container, entry_member(repack->container, entry)),
        .what = arena_format(repack->arena, "the %s for %s", entry->kind == ENTRY_CUBIN ? "cubin" : "LTO IR",
                             target_name(entry->target).text),
        .against_dropping = objection_to_dropping(repack, stale),
        .against_keeping = objection_to_keeping(stale),
        .strands_gpu = has_modules(repack, bundle) && !best_module(repack, bundle, entry->target.number)};
}

void stale_code_settle(Repack *repack, const StaleCode *stale) {
    NameTable keys = {0};
    Group *groups = ARENA_ARRAY(repack->arena, Group, stale->count + 1);
    for_each_item (next, stale) {
        Group group = group_of(repack, next);
        const char *key =
            arena_format(repack->arena, "%s\n%s\n%s\n%d%d%d", group.place, group.what, next->reason,
                         !group.against_dropping, !group.against_keeping, group.strands_gpu);
        Group *same = &groups[names_intern(repack->arena, &keys, text_of(key))];
        if (!same->count)
            *same = group;
        same->count++;
        if (is_dropped(repack, &group))
            entry_remove(next->entry);
        repack->counts.dropped += is_dropped(repack, &group);
        repack->counts.left_stale += !is_dropped(repack, &group);
    }
    for (size_t id = 1; id <= names_count(&keys); id++)
        tell(repack, &groups[id]);
}
