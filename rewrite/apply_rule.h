/* What the passes that follow rules share, and the two halves of the contract pass. */
#ifndef REWRITE_APPLY_RULE_H
#define REWRITE_APPLY_RULE_H

#include "contract/matcher.h"
#include "step/step.h"

/* The .func and .callprototype rules. */
void apply_abi_rules(Rewrite *rewrite);
/* The .entry rules. */
void apply_entry_rules(Rewrite *rewrite);

typedef struct {
    const Symbol *symbol; /* of a kernel with a definition */
    Rules rules;          /* in the order of the files; at least one */
} KernelRules;

typedef VECTOR(KernelRules) MatchedKernels;

/* The kernels that .specialize rules match, in the scratch arena. Tell what became of each rule with one of
 * the next two. */
MatchedKernels match_specialize_rules(Rewrite *rewrite);
void rule_applies(Rewrite *rewrite, const Rule *rule);
/* The remark for a kernel that a glob cannot be given to. A rule that applies nowhere draws unused-rule. */
void rule_passes_over(Rewrite *rewrite, const Rule *rule, const Function *kernel, const char *reason);
/* Whether an .entry rule gave its .maxnreg, or none. */
bool kernel_cap_is_decided(const Rewrite *rewrite, const Function *kernel);

/* NULL if the contract has no rule of the kind. */
Matcher *rewrite_matcher(Rewrite *rewrite, RuleKind kind);
/* matcher_select, with the function's signature if a rule asks for one. */
void select_rules_for(Rewrite *rewrite, Matcher *matcher, const Function *function, uint32_t index);
/* Starts the matcher on the symbol and selects. False unless it is a defined kernel that a pattern fits. */
bool select_rules_for_kernel(Rewrite *rewrite, Matcher *matcher, const Symbol *symbol);

/* Whether the function's directive is as the value would leave it. A missing dimension is 1. */
bool function_has_value(const Module *module, const Function *function, Setting setting,
                        const RuleValue *value);
/* Writes or removes the directive, and says so. A .reqntid takes the place of a .maxntid. The caller
 * ends with edit_finish on the function's directives. */
void function_set_value(Rewrite *rewrite, Function *function, const Rule *rule, Setting setting,
                        const RuleValue *value);

#endif
