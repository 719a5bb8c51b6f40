/* How a contract holds its rules. Only contract/ looks inside. */
#ifndef CONTRACT_STORE_H
#define CONTRACT_STORE_H

#include "contract/contract.h"
#include "contract/patterns.h"
#include "contract/rule.h"

/* What a rule matches. Its bytes are a key in a NameTable. */
typedef struct {
    PatternId pattern;
    NameId signature; /* or NO_NAME */
    uint32_t index;
    uint32_t target; /* as target_key gives it */
} Selector;

/* The rules of one kind. */
typedef struct {
    Patterns patterns;
    NameTable signatures, selectors;
    Rules rules;
    Rules last_rules; /* of selector `id` at [id - 1] */
} RuleSet;

struct Contract {
    Arena *arena;
    Rules rules;
    RuleSet sets[RULE_KIND_COUNT];
};

static inline uint32_t target_key(Target target) {
    return (uint32_t)target.number << 8 | (uint8_t)target.suffix;
}

static inline Text selector_key(const Selector *selector) {
    return (Text){(const char *)selector, sizeof *selector};
}

/* The rule itself if it has the setting, or else the last of its predecessors that has; or NULL. */
static inline const Rule *rule_with(const Rule *rule, Setting setting) {
    return !rule || rule->values[setting].kind ? rule : rule->overridden[setting];
}

/* Copies the rule and all its text. */
void contract_add(Contract *contract, const Rule *parsed);

#endif
