/* The limits that .budget rules put on a function. Names are all that it takes. */
#ifndef CONTRACT_BUDGET_H
#define CONTRACT_BUDGET_H

#include "contract/matcher.h"

typedef struct {
    const Rule *rule; /* the one that sets it; NULL if there is no limit */
    uint32_t value;
} BudgetLimit;

/* By Setting, from FIRST_BUDGET_SETTING on. */
typedef struct {
    BudgetLimit of[SETTING_COUNT];
} BudgetLimits;

/* The matcher is one for RULE_BUDGET, or NULL. `name` is as in the PTX, and `assembled` the architecture
 * that ptxas made code for. */
BudgetLimits budget_limits(Matcher *matcher, Text name, bool is_kernel, Target assembled);

#endif
