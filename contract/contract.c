#include "contract/store.h"

Contract *contract_new(Arena *arena) {
    Contract *contract = ARENA_NEW(arena, Contract);
    contract->arena = arena;
    return contract;
}

void contract_add(Contract *contract, const Rule *parsed) {
    Arena *arena = contract->arena;
    RuleSet *set = &contract->sets[parsed->kind];
    Rule *rule = arena_copy(arena, parsed, sizeof *parsed);
    rule->pattern.data = arena_string(arena, parsed->pattern);
    rule->location = location_copy(arena, parsed->location);
    rule->number = contract->rules.count;
    VECTOR_PUSH(arena, &contract->rules, rule);

    Selector selector = {patterns_add(arena, &set->patterns, rule->pattern, rule->is_glob), NO_NAME,
                         rule->index};
    if (parsed->signature.length) {
        selector.signature = names_intern_copy(arena, &set->signatures, parsed->signature);
        rule->signature = names_text(&set->signatures, selector.signature);
    }
    NameId id = names_intern_copy(arena, &set->selectors, selector_key(&selector));
    if (id > set->last_rules.count)
        VECTOR_PUSH(arena, &set->last_rules, NULL);
    rule->previous = set->last_rules.items[id - 1];
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        rule->overridden[setting] = rule_with(rule->previous, setting);
    set->last_rules.items[id - 1] = rule;
}

size_t contract_rule_count(const Contract *contract) {
    return contract->rules.count;
}

void contract_report_unused(const Contract *contract, const bool *matched, Diagnostics *diagnostics) {
    static const char *const subjects[RULE_KIND_COUNT] = {
        [RULE_FUNC] = "device function",
        [RULE_CALLPROTOTYPE] = "indirect call",
        [RULE_ENTRY] = "kernel",
    };
    for (size_t i = 0; i < contract->rules.count; i++) {
        const Rule *rule = contract->rules.items[i];
        if (matched[i])
            continue;
        bool narrowed = rule->signature.length || rule->index != ANY_INDEX;
        diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location,
                 "'%s'%s matches no %s in any input; 'ptxrw info' lists what there is", rule->pattern.data,
                 narrowed ? " with these selectors" : "", subjects[rule->kind]);
    }
}
