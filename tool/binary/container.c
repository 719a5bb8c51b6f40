#include "tool/binary/container.h"

const char *member_name(Arena *arena, const Container *container, const Member *member) {
    return member->name ? arena_format(arena, "%s(%s)", container->name, member->name) : container->name;
}

const char *entry_name(Arena *arena, const Container *container, const Entry *entry) {
    return arena_format(arena, "%s:%zu:%s", member_name(arena, container, entry_member(container, entry)),
                        entry->number, target_name(entry->target).text);
}

Diagnostic *diagnose_container(Diagnostics *diagnostics, const char *name, const char *problem) {
    static const DiagnosticPolicy unadjusted;
    const DiagnosticPolicy *policy = diagnostics->policy;
    diagnostics->policy = &unadjusted;
    Diagnostic *diagnostic = diagnose(diagnostics, DIAGNOSTIC_BINARY, IN_FILE(name), "%s", problem);
    diagnostics->policy = policy;
    return diagnostic;
}

void container_add_bundle(Arena *arena, Container *container, Bundle bundle) {
    IndexRange *of_member = &container->members.items[bundle.member].bundles;
    if (of_member->first == of_member->end)
        of_member->first = container->bundles.count;
    bundle.entries = (IndexRange){container->entries.count, container->entries.count};
    VECTOR_PUSH(arena, &container->bundles, bundle);
    of_member->end = container->bundles.count;
}

void container_add_entry(Arena *arena, Container *container, Entry entry) {
    entry.bundle = container->bundles.count - 1;
    VECTOR_PUSH(arena, &container->entries, entry);
    VECTOR_LAST(&container->bundles).entries.end = container->entries.count;
}

bool bundles_changed(const Container *container, IndexRange bundles) {
    for (size_t i = bundles.first; i < bundles.end; i++)
        for_each_entry (entry, container, &container->bundles.items[i])
            if (entry->is_replaced || entry->additions.count)
                return true;
    return false;
}

IndexRange bundles_of_one_section(const Container *container, IndexRange bundles) {
    IndexRange run = {bundles.first, bundles.first};
    while (run.end < bundles.end &&
           container->bundles.items[run.end].section == container->bundles.items[run.first].section)
        run.end++;
    return run;
}
