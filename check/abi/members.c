#include "check/abi/members.h"

#include "check/abi/signature.h"

static void number_names(Arena *arena, Members *members, Member *member) {
    const Party *party = member->party;
    if (party->is_public)
        member->public_name = names_intern(arena, &members->names, text_of(party->name));
    if (!party->is_prototype && !party->address_taken)
        return;
    Text signature = text_of(party->signature);
    member->signatures[0] = names_intern(arena, &members->signatures, signature);
    Text fixed = party->is_prototype ? (Text){0} : signature_without_varargs(arena, signature);
    if (fixed.length)
        member->signatures[1] = names_intern(arena, &members->signatures, fixed);
}

static void find_what_is_missing(Arena *arena, Members *members) {
    bool *defined = ARENA_ARRAY(arena, bool, names_count(&members->names) + 1);
    bool(*sides)[SIDE_COUNT] = arena_zeroed(arena, names_count(&members->signatures) + 1, sizeof *sides);
    for_each_item (member, members) {
        defined[member->public_name] |= member->public_name && member->party->is_defined;
        for (const NameId *signature = member->signatures; *signature; signature++)
            sides[*signature][member_side(member)] = true;
    }
    for_each_item (member, members) {
        member->lacks_definition = member_needs_definition(member) && !defined[member->public_name];
        member->lacks_partner = member_needs_partner(member);
        for (const NameId *signature = member->signatures; *signature; signature++)
            member->lacks_partner &= !sides[*signature][SIDE_CALLEE] || !sides[*signature][SIDE_CALLER];
    }
}

Members members_collect(Arena *arena, Summary *const *summaries, size_t count) {
    Members members = {.starts = ARENA_ARRAY(arena, size_t, count + 1)};
    for (size_t module = 0; module < count; module++)
        members.starts[module + 1] = members.count +=
            summaries[module] ? summaries[module]->parties.count : 0;
    members.items = ARENA_ARRAY(arena, Member, members.count);
    for (size_t module = 0; module < count; module++) {
        for (size_t i = members.starts[module]; summaries[module] && i < members.starts[module + 1]; i++) {
            members.items[i] =
                (Member){.party = &summaries[module]->parties.items[i - members.starts[module]],
                         .summary = summaries[module],
                         .module = module};
            number_names(arena, &members, &members.items[i]);
        }
    }
    find_what_is_missing(arena, &members);
    return members;
}
