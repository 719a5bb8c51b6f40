/* Says which rules did nothing, and why. */
#include "contract/store.h"

static const struct {
    const char *subject, *pass;
} kinds[RULE_KIND_COUNT] = {
    [RULE_FUNC] = {"device function", "contract"}, [RULE_CALLPROTOTYPE] = {"indirect call", "contract"},
    [RULE_ENTRY] = {"kernel", "contract"},         [RULE_SPECIALIZE] = {"kernel", "specialize"},
    [RULE_BUDGET] = {"kernel or function", NULL},
};

static void report_unmatched(const Rule *rule, Diagnostics *diagnostics) {
    bool narrowed = rule->signature.length || rule->index != ANY_INDEX || rule->target.number;
    const char *pattern = rule->pattern.data;
    bool meant_glob = !rule->is_glob && (strstr(pattern, "<*") || strstr(pattern, ", *") ||
                                         (!strpbrk(pattern, "<(") && strchr(pattern, '*')));
    diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location, "'%s'%s matches no %s in any input; %s",
             pattern, narrowed ? " with these selectors" : "", kinds[rule->kind].subject,
             meant_glob ? "in quotes a * is no wildcard, so remove them"
                        : "'ptxrw info' lists what there is");
}

static void report_if_unused(const Rule *rule, RuleUse use, Diagnostics *diagnostics) {
    if (use & (USE_APPLIED | USE_EXPLAINED))
        return;
    if (!(use & USE_SOUGHT))
        diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location,
                 "this rule does nothing, since --passes leaves out '%s'", kinds[rule->kind].pass);
    else if (!(use & USE_MATCHED))
        report_unmatched(rule, diagnostics);
    else if (use & USE_PASSED_OVER)
        diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location,
                 "'%s' changes no %s: it passes over those that it matches, and --remarks says why",
                 rule->pattern.data, kinds[rule->kind].subject);
}

void contract_report_unused(const Contract *contract, const RuleUse *uses, Diagnostics *diagnostics) {
    for_each_item (rule, &contract->rules)
        if ((*rule)->kind != RULE_BUDGET)
            report_if_unused(*rule, uses[(*rule)->number], diagnostics);
}

void contract_report_unused_budgets(const Contract *contract, const RuleUse *uses, Diagnostics *diagnostics) {
    for_each_item (rule, &contract->sets[RULE_BUDGET].rules)
        report_if_unused(*rule, uses[(*rule)->number] | USE_SOUGHT, diagnostics);
}
