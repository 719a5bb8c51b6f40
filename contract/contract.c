#include "contract/store.h"

Contract *contract_new(Arena *arena) {
    Contract *contract = ARENA_NEW(arena, Contract);
    contract->arena = arena;
    return contract;
}

static Conditions copy_conditions(Arena *arena, const Conditions *parsed) {
    Conditions copy = *parsed;
    memset(&copy.parameters, 0, sizeof copy.parameters);
    for_each_item (condition, &parsed->parameters) {
        VECTOR_PUSH(arena, &copy.parameters, *condition);
        VECTOR_LAST(&copy.parameters).location = location_copy(arena, condition->location);
    }
    return copy;
}

void contract_add(Contract *contract, const Rule *parsed) {
    Arena *arena = contract->arena;
    RuleSet *set = &contract->sets[parsed->kind];
    Rule *rule = arena_copy(arena, parsed, sizeof *parsed);
    rule->pattern.data = arena_string(arena, parsed->pattern);
    rule->location = location_copy(arena, parsed->location);
    rule->number = contract->rules.count;
    VECTOR_PUSH(arena, &contract->rules, rule);
    VECTOR_PUSH(arena, &set->rules, rule);
    rule->conditions = copy_conditions(arena, &parsed->conditions);

    rule->pattern_id = patterns_add(arena, &set->patterns, rule->pattern, rule->is_glob);
    Selector selector = {rule->pattern_id, NO_NAME, rule->index, target_key(rule->target)};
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
