#include "check/abi/groups.h"

#include "check/abi/advice.h"
#include "check/abi/ties.h"
#include "contract/demangle.h"
#include "isa/gate.h"

typedef struct {
    Arena *arena;
    Members members;
    size_t *sets;
    NameTable rules;
    NameId *rule_of; /* by member */
} Grouping;

/* Code in no input may call a function whose address it is given. */
static void mark_handed_over(Member *members, const Summary *summary) {
    for_each_item (handover, &summary->handovers)
        members[handover->party].lacks_partner |= members[handover->receiver].lacks_definition;
}

/* Inlining moves a call from one function to another, so a prototype is named by its signature alone. */
static const char *lasting_rule(Arena *arena, const Party *party) {
    if (party->is_prototype)
        return arena_format(arena, ".callprototype * .signature \"%s\"", party->signature);
    return party_rule(arena, party, party_pattern(arena, party));
}

static void join_namesakes(Grouping *grouping) {
    Arena *arena = grouping->arena;
    const Members *members = &grouping->members;
    size_t *by_rule = ARENA_ARRAY(arena, size_t, members->count + 1);
    for (size_t i = 0; i < members->count; i++) {
        Text rule = text_of(lasting_rule(arena, members->items[i].party));
        grouping->rule_of[i] = names_intern(arena, &grouping->rules, rule);
        tie_by_key(grouping->sets, by_rule, grouping->rule_of[i], i);
    }
    /* The rule for a C function f names every C++ function f as well. */
    for (size_t i = 0; i < members->count; i++) {
        const Party *party = members->items[i].party;
        Text brief = demangle(arena, name_origin(arena, text_of(party->name)), false);
        brief = without_internal_scope(arena, brief);
        if (brief.data && !party->is_prototype)
            tie_by_key(grouping->sets, by_rule,
                       names_find(&grouping->rules, text_of(party_rule(arena, party, brief.data))), i);
    }
}

static void add_member(Arena *arena, Group *group, const Member *member, const char *rule) {
    const Party *party = member->party;
    VECTOR_PUSH(arena, &group->members,
                (GroupMember){member->module, party->is_prototype, party->name, party->index,
                              party->signature, rule});
    group->lacks_a_side |= member->lacks_definition || member->lacks_partner;
    group->is_exposed |= party->is_public;
    group->has_old_target |= (member->summary->gate_failures & GATE_NEEDS_TARGET) != 0;
    group->has_old_version |= (member->summary->gate_failures & GATE_NEEDS_VERSION) != 0;
    group->has_indirect_call |= party->is_prototype || party->is_listed;
}

Groups link_groups(Arena *arena, Summary *const *summaries, size_t count) {
    Grouping grouping = {.arena = arena, .members = members_collect(arena, summaries, count)};
    const Members *members = &grouping.members;
    grouping.rule_of = ARENA_ARRAY(arena, NameId, members->count);
    Program everything = {0};
    for (size_t i = 0; i < count; i++) {
        if (!summaries[i])
            continue;
        VECTOR_PUSH(arena, &everything, i);
        mark_handed_over(members->items + members->starts[i], summaries[i]);
    }
    grouping.sets = ties_find(arena, members, &everything, TIE_ALL_SIGNATURES);
    join_namesakes(&grouping);

    Groups groups = {0};
    size_t *group_of = ARENA_ARRAY(arena, size_t, members->count);
    bool *stated = ARENA_ARRAY(arena, bool, members->count + 1);
    for (size_t i = 0; i < members->count; i++) {
        size_t root = sets_find(grouping.sets, i);
        if (root == i) {
            group_of[i] = groups.count;
            VECTOR_PUSH(arena, &groups, (Group){0});
        }
        if (members->items[i].party->is_repeat)
            continue;
        NameId rule = grouping.rule_of[i];
        add_member(arena, &groups.items[group_of[root]], &members->items[i],
                   stated[rule] ? NULL : names_text(&grouping.rules, rule).data);
        stated[rule] = true;
    }
    return groups;
}
