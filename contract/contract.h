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
/* Raises unused-rule for each rule whose entry in `matched` is false. */
void contract_report_unused(const Contract *contract, const bool *matched, Diagnostics *diagnostics);

#endif
