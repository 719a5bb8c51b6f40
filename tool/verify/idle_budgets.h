/* Finding the .budget rules that limit nothing. */
#ifndef TOOL_VERIFY_IDLE_BUDGETS_H
#define TOOL_VERIFY_IDLE_BUDGETS_H

#include "tool/verify/assembler.h"
#include "tool/verify/budget.h"

/* After the batch and its cubins. It says nothing if a module has no figures, since a rule may be for that.
 */
void budget_report_idle(const Budget *budget, const Assembler *assembler, Batch *batch);

#endif
