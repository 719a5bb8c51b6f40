/* Stands in for the parts that are still to come, so that the program links. */
#include "contract/contract.h"
#include "link/link.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK Contract *contract_new(Arena *arena) { return NULL; }
WEAK bool contract_read(Contract *contract, Source *source, Diagnostics *diagnostics) {
    diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE, "contracts cannot be read yet");
    return false;
}
WEAK size_t contract_rule_count(const Contract *contract) { return 0; }
WEAK void contract_report_unused(const Contract *contract, const bool *matched, Diagnostics *diagnostics) {}
WEAK Summary *summary_of(Arena *arena, Module *module, const Symbols *symbols, const AbiOrigin *origins) { return NULL; }
WEAK void link_check(Arena *scratch, Summary *const *summaries, size_t count, Diagnostics *diagnostics, bool *at_fault) {}
