/* Which rules apply to a function, a kernel or a prototype. */
#ifndef CONTRACT_MATCHER_H
#define CONTRACT_MATCHER_H

#include "contract/contract.h"
#include "contract/rule.h"

/* Matches the rules of one kind, for one thread. Give it the names of a subject, select by the subject's
 * signature and index, then ask for the winners. */
typedef struct Matcher Matcher;

/* NULL if the contract has no rule of the kind. It keeps uses[rule->number] up to date. */
Matcher *matcher_new(Arena *arena, const Contract *contract, RuleKind kind, RuleUse *uses);
/* What .target selectors are held against. Until it is set, no rule that has one matches. */
void matcher_set_target(Matcher *matcher, Target target);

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
/* Every selected rule, in the order of the files. */
Rules matcher_selected(const Matcher *matcher, Arena *arena);

/* Call it last. Warns of each rule that matched nothing only because it leaves out a name's template
 * arguments or anonymous namespace. That holds whatever other modules there may be. */
void matcher_report_near_misses(Matcher *matcher, Diagnostics *diagnostics);

#endif
