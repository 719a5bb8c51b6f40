/* The contract pass: gives each function, prototype and kernel the directives that the rules ask for. */
#include "rewrite/apply_rule.h"

bool pass_contract(Rewrite *rewrite) {
    apply_abi_rules(rewrite);
    apply_entry_rules(rewrite);
    return false;
}
