/* The two halves of the contract pass, and what they share. */
#ifndef REWRITE_APPLY_RULE_H
#define REWRITE_APPLY_RULE_H

#include "contract/matcher.h"
#include "step/step.h"

/* The .func and .callprototype rules. */
void apply_abi_rules(Rewrite *rewrite);
/* The .entry rules. */
void apply_entry_rules(Rewrite *rewrite);

/* NULL if the contract has no rule of the kind. */
Matcher *rewrite_matcher(Rewrite *rewrite, RuleKind kind);
/* matcher_select, with the function's signature if a rule asks for one. */
void select_rules_for(Rewrite *rewrite, Matcher *matcher, const Function *function, uint32_t index);

/* Whether the function's directive is as the value would leave it. A missing dimension is 1. */
bool function_has_value(const Module *module, const Function *function, Setting setting,
                        const RuleValue *value);
/* Writes or removes the directive, and says so. A .reqntid takes the place of a .maxntid. The caller
 * ends with edit_finish on the function's directives. */
void function_set_value(Rewrite *rewrite, Function *function, const Rule *rule, Setting setting,
                        const RuleValue *value);

#endif
