#include "check/abi/advice.h"

#include "check/abi/ties.h"
#include "contract/demangle.h"
#include "contract/matcher.h"
#include "isa/gate.h"
#include "isa/supplied.h"

enum { MOST_RULES = 8, MOST_NAMED_CALLEES = 4 };

/* A count of `abi` is written as it is, and one that only `others` has as "none". */
static const char *directives_text(Arena *arena, Abi abi, Abi others) {
    Buffer text = {0};
    for (unsigned setting = 0; setting < ABI_SETTINGS; setting++) {
        const char *word = directive_spelling(setting_directive(setting));
        if (abi.counts[setting] != ABI_ABSENT)
            buffer_format(arena, &text, " %s %d", word, abi.counts[setting]);
        else if (others.counts[setting] != ABI_ABSENT)
            buffer_format(arena, &text, " %s none", word);
    }
    return text.count ? buffer_text(arena, &text).data + 1 : "no contract";
}

const char *abi_text(Arena *arena, Abi abi) {
    return directives_text(arena, abi, NO_ABI);
}

const char *party_text(Arena *arena, const Party *party) {
    /* Every prototype of a function has its name, so the cost must not grow with that. */
    Text name = {party->name, strnlen(party->name, MAX_MANGLED_LENGTH + 1)};
    Text plain = without_internal_scope(arena, demangle(arena, name, true));
    Buffer text = {0};
    if (party->is_prototype)
        buffer_format(arena, &text, "prototype %u of ", party->index);
    buffer_append(arena, &text, TEXT("'"));
    buffer_append(arena, &text, plain.data ? plain : name);
    buffer_append(arena, &text, party->name[name.length] ? TEXT("...'") : TEXT("'"));
    return buffer_text(arena, &text).data;
}

const char *party_pattern(Arena *arena, const Party *party) {
    Text name = text_of(party->name);
    return exact_pattern(arena, party->in_kernel ? name : name_origin(arena, name));
}

const char *party_rule(Arena *arena, const Party *party, const char *pattern) {
    if (!party->is_prototype)
        return arena_format(arena, ".func %s", pattern);
    return arena_format(arena, ".callprototype %s .index %u .signature \"%s\"", pattern, party->index,
                        party->signature);
}

static bool has_supplied_name(const Party *party) {
    return !party->is_prototype && name_is_supplied(text_of(party->name));
}

bool party_is_supplied(const Party *party) {
    return has_supplied_name(party) && !party->is_defined && !party->is_repeat;
}

static bool can_have_contract(const Member *member) {
    const Party *party = member->party;
    return !(member->summary->gate_failures & GATE_NEEDS_TARGET) && !party->is_listed &&
           !party_is_supplied(party);
}

/* Whose contract the others should take: one that can have none, then the one that the user chose. */
static unsigned authority(const Member *member) {
    const Party *party = member->party;
    const bool claims[] = {!can_have_contract(member), party->origin.by_rule, !abi_equals(party->abi, NO_ABI),
                           party->is_defined, !party->is_prototype};
    unsigned rank = 0;
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        rank = 2 * rank + claims[i];
    return rank;
}

/* If each pair had its own model, the rule that mends one could break the next. */
static void choose_models(Adviser *adviser) {
    const Members *members = adviser->members;
    size_t *sets = ties_find(adviser->arena, members, adviser->program, TIE_SIGNATURES_IN_CALLS);
    const Member **models = adviser->models = ARENA_ARRAY(adviser->arena, const Member *, members->count);
    for (size_t i = 0; i < members->count; i++) {
        const Member **model = &models[sets_find(sets, i)];
        if (!*model || authority(&members->items[i]) > authority(*model))
            *model = &members->items[i];
    }
    for (size_t i = 0; i < members->count; i++)
        models[i] = models[sets_find(sets, i)];
}

typedef struct {
    const Member *model;
    Abi abi;    /* what all are to have */
    Abi others; /* has each directive that a stray has */
    size_t strays[SIDE_COUNT];
    bool needs_version;
} Plan;

static Plan plan_for(const Member *model, const MemberList *members) {
    Plan plan = {.model = model, .others = NO_ABI};
    plan.abi = can_have_contract(plan.model) ? plan.model->party->abi : NO_ABI;
    for_each_item (member, members) {
        Abi abi = (*member)->party->abi;
        if (abi_equals(abi, plan.abi))
            continue;
        plan.strays[member_side(*member)]++;
        plan.needs_version |= (*member)->summary->gate_failures && !abi_equals(plan.abi, NO_ABI);
        for (unsigned setting = 0; setting < ABI_SETTINGS; setting++)
            if (abi.counts[setting] != ABI_ABSENT)
                plan.others.counts[setting] = abi.counts[setting];
    }
    return plan;
}

/* Inlining moves a call to another function, so a prototype is named only if its one callee is known, and the
 * other calls of its signature may be right as they are. */
static bool takes_whole_signature(const Plan *plan, const Member *member) {
    size_t most_named = member->party->is_prototype ? member->party->is_traced : MOST_NAMED_CALLEES;
    return plan->strays[member_side(member)] > most_named && member->signatures[0];
}

static const char *rule_for(Arena *arena, const Plan *plan, const Member *member) {
    const Party *party = member->party;
    if (takes_whole_signature(plan, member))
        return arena_format(arena, "%s * .signature \"%s\"", party->is_prototype ? ".callprototype" : ".func",
                            party->signature);
    /* Only a glob may meet a declaration of such a name. */
    if (has_supplied_name(party) && has_supplied_name(plan->model->party))
        return party_rule(arena, party, arena_format(arena, "%s*", party->name));
    return party_rule(arena, party, party_pattern(arena, party));
}

void advise_removal(Diagnostics *diagnostics, Diagnostic *diagnostic, const Party *supplied) {
    note(diagnostics, diagnostic, NOWHERE,
         "no rule reaches '%s'; remove the directives from its declaration in %s", supplied->name,
         supplied->location.file);
}

/* Says why the plan is as it is, where the message does not show that. */
static void explain(const Adviser *adviser, Diagnostic *diagnostic, const Plan *plan,
                    const MemberList *members) {
    const Party *model = plan->model->party;
    bool is_shown = false;
    for_each_item (member, members)
        is_shown |= can_have_contract(plan->model) ? abi_equals((*member)->party->abi, plan->abi)
                                                   : !can_have_contract(*member);
    if (plan->model->summary->gate_failures & GATE_NEEDS_TARGET)
        note(adviser->diagnostics, diagnostic, IN_FILE(model->location.file),
             "this module targets %s, which is too old for a contract",
             target_name(plan->model->summary->target).text);
    else if (!is_shown)
        note(adviser->diagnostics, diagnostic, model->location, "they must also agree with %s, which %s %s",
             party_text(adviser->words, model), can_have_contract(plan->model) ? "has" : "can have",
             abi_text(adviser->words, plan->abi));
}

void advise(Adviser *adviser, Diagnostic *diagnostic, const MemberList *members) {
    if (!diagnostic)
        return;
    if (!adviser->models)
        choose_models(adviser);
    Arena *arena = adviser->words;
    Plan plan = plan_for(adviser->models[members->items[0] - adviser->members->items], members);
    const char *directives = directives_text(arena, plan.abi, plan.others);
    NameTable rules = {0};
    for_each_item (member, members) {
        const Party *party = (*member)->party;
        if (names_count(&rules) == MOST_RULES || abi_equals(party->abi, plan.abi))
            continue;
        if (party_is_supplied(party))
            advise_removal(adviser->diagnostics, diagnostic, party);
        else
            names_intern(arena, &rules, text_of(rule_for(arena, &plan, *member)));
    }
    explain(adviser, diagnostic, &plan, members);
    for_each_item (rule, &rules.texts)
        note(adviser->diagnostics, diagnostic, NOWHERE, "to make them agree, %s the rule: %s %s",
             plan.needs_version ? "pass --raise-version and add" : "add", rule->data, directives);
}
