/* Which rules apply to a function, a kernel or a prototype. */
#ifndef CONTRACT_MATCHER_H
#define CONTRACT_MATCHER_H

#include "contract/contract.h"
#include "contract/rule.h"

/* Matches the rules of one kind, for one thread. Give it the names of a subject, select by the subject's
 * signature and index, then ask for the winners. */
typedef struct Matcher Matcher;

/* NULL if the contract has no rule of the kind. Sets matched[rule->number] for each rule it selects. */
Matcher *matcher_new(Arena *arena, const Contract *contract, RuleKind kind, bool *matched);

/* Starts on a new subject. Without `globs`, only exact names will match it. */
void matcher_start(Matcher *matcher, bool globs);
/* Tries a PTX name in all its forms. Says whether any name so far fits a pattern. */
bool matcher_add_name(Matcher *matcher, Text name, bool is_kernel);
/* If not, matcher_select ignores the signature. */
bool matcher_needs_signature(const Matcher *matcher);
/* May be repeated under the same names, as for each prototype of a function. */
void matcher_select(Matcher *matcher, Text signature, uint32_t index);

/* The last selected rule that has the setting, or NULL. */
const Rule *matcher_winner(const Matcher *matcher, Setting setting);
/* Lets the rules before this one have the setting, until the next matcher_select. */
void matcher_pass_over(Matcher *matcher, const Rule *rule, Setting setting);

#endif
