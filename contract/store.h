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
} Selector;

/* The rules of one kind. */
typedef struct {
    Patterns patterns;
    NameTable signatures, selectors;
    VECTOR(const Rule *) last_rules; /* of selector `id` at [id - 1] */
} RuleSet;

struct Contract {
    Arena *arena;
    VECTOR(const Rule *) rules;
    RuleSet sets[RULE_KIND_COUNT];
};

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
