#include "contract/budget.h"

BudgetLimits budget_limits(Matcher *matcher, Text name, bool is_kernel, Target assembled) {
    BudgetLimits limits = {0};
    if (!matcher)
        return limits;
    matcher_set_target(matcher, assembled);
    matcher_start(matcher, true);
    matcher_add_name(matcher, name, is_kernel);
    matcher_select(matcher, (Text){0}, ANY_INDEX);
    for (unsigned setting = FIRST_BUDGET_SETTING; setting < SETTING_COUNT; setting++) {
        const Rule *rule = matcher_winner(matcher, setting);
        if (rule && rule->values[setting].kind == VALUE_COUNTS)
            limits.of[setting] = (BudgetLimit){rule, rule->values[setting].counts[0]};
    }
    return limits;
}
