#include "check/abi/ties.h"

void tie_by_key(size_t *sets, size_t *firsts, NameId key, size_t member) {
    if (!key)
        return;
    if (!firsts[key])
        firsts[key] = member + 1;
    sets_join(sets, firsts[key] - 1, member);
}

size_t *ties_find(Arena *arena, const Members *members, const Program *program, SignatureTies which) {
    size_t *sets = sets_new(arena, members->count);
    size_t *by_name = ARENA_ARRAY(arena, size_t, names_count(&members->names) + 1);
    size_t *by_signature = ARENA_ARRAY(arena, size_t, names_count(&members->signatures) + 1);
    for_each_item (module, program) {
        size_t start = members->starts[*module], end = members->starts[*module + 1];
        if (start == end)
            continue;
        for_each_item (bond, &members->items[start].summary->bonds)
            sets_join(sets, start + bond->party, start + bond->other);
        for (size_t i = start; i < end; i++) {
            const Member *member = &members->items[i];
            tie_by_key(sets, by_name, member->public_name, i);
            if (member->lacks_partner && which == TIE_SIGNATURES_IN_CALLS)
                continue;
            for (const NameId *signature = member->signatures; *signature; signature++)
                tie_by_key(sets, by_signature, *signature, i);
        }
    }
    return sets;
}
