/* Reading contract files. */
#ifndef CONTRACT_CONTRACT_H
#define CONTRACT_CONTRACT_H

#include "base/diagnostic.h"

/* Once read, a contract is only looked at, so threads may share it. */
typedef struct Contract Contract;

Contract *contract_new(Arena *arena);
/* Adds a file's rules after those already there, and copies what it keeps. False after errors. */
bool contract_read(Contract *contract, Source *source, Diagnostics *diagnostics);
size_t contract_rule_count(const Contract *contract);

/* What became of a rule. The uses of several modules are joined with |. */
typedef uint8_t RuleUse;
enum {
    USE_SOUGHT = 1, /* the pass for its kind ran */
    USE_MATCHED = 2,
    USE_PASSED_OVER = 4, /* it matched something that it could not be given to */
    USE_APPLIED = 8,
    USE_EXPLAINED = 16, /* a diagnostic has said why it does nothing */
};

/* Raises unused-rule for each rule that did nothing, by its entry in `uses`. Budgets are left out. */
void contract_report_unused(const Contract *contract, const RuleUse *uses, Diagnostics *diagnostics);
void contract_report_unused_budgets(const Contract *contract, const RuleUse *uses, Diagnostics *diagnostics);

#endif
