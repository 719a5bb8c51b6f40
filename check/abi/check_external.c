/* Finds the contracts on one side of a call whose other side was not seen. */
#include "check/abi/checker.h"

static bool is_undefined(const Checker *checker, const Member *member) {
    return member_needs_definition(member) && !findings_of(checker, member)->met_definition;
}

/* The other side may be among the inputs and yet in a variant, which is never linked with this one. */
static const char *no_input(bool is_in_none) {
    return is_in_none ? "no input" : "no input linked with it";
}

/* What a rule's choice depends on and was not seen, or NULL. */
static const char *missing_side(const Checker *checker, const Member *member) {
    Arena *words = checker->words;
    const Party *party = member->party;
    const Findings *findings = findings_of(checker, member);
    if (party->origin.by_glob && is_undefined(checker, member))
        return arena_format(words, "%s defines it", no_input(member->lacks_definition));
    if (!party->origin.by_rule)
        return NULL;
    if (findings->receiver)
        return arena_format(words, "its address is passed to %s, which %s defines",
                            party_text(words, findings->receiver->party),
                            no_input(findings->receiver->lacks_definition));
    if (!member_needs_partner(member) || findings->met_partner)
        return NULL;
    return arena_format(words,
                        party->is_prototype
                            ? "%s takes the address of a function of signature %s"
                            : "its address is taken and %s calls through a prototype of signature %s",
                        no_input(member->lacks_partner), party->signature);
}

static void check_member(Checker *checker, const Member *member) {
    Arena *words = checker->words;
    const Party *party = member->party;
    const char *missing = missing_side(checker, member);
    if (!missing)
        return;
    size_t errors = checker->diagnostics->errors;
    Diagnostic *diagnostic = diagnose(checker->diagnostics, DIAGNOSTIC_ABI_EXTERNAL, party->location,
                                      "a rule leaves %s with %s, but %s", party_text(words, party),
                                      abi_text(words, party->abi), missing);
    if (diagnostic)
        note(checker->diagnostics, diagnostic, NOWHERE,
             "give the other side as an input too; if it is prebuilt, add the rule: %s .abi_preserve keep "
             ".abi_preserve_control keep",
             party_rule(words, party, party_pattern(words, party)));
    checker->at_fault[member->module] |= severity_since(checker, errors) == SEVERITY_ERROR;
    arena_reset(words);
}

/* No rule gives such a function a contract, but the input may have one. */
static void check_supplied(Checker *checker, const Member *member) {
    const Party *party = member->party;
    if (abi_equals(party->abi, NO_ABI) || !party_is_supplied(party) || !is_undefined(checker, member))
        return;
    size_t errors = checker->diagnostics->errors;
    Diagnostic *diagnostic =
        diagnose(checker->diagnostics, DIAGNOSTIC_ABI_MISMATCH, party->location,
                 "'%s' has %s, but the driver or runtime supplies it, built with no contract", party->name,
                 abi_text(checker->words, party->abi));
    advise_removal(checker->diagnostics, diagnostic, party);
    checker->at_fault[member->module] |= severity_since(checker, errors) == SEVERITY_ERROR;
    arena_reset(checker->words);
}

static void find_receivers(const Checker *checker, const Member *first_of_module) {
    for_each_item (handover, &first_of_module->summary->handovers) {
        const Member *receiver = &first_of_module[handover->receiver];
        if (is_undefined(checker, receiver))
            findings_of(checker, &first_of_module[handover->party])->receiver = receiver;
    }
}

static void report_cut_off(Checker *checker, const Programs *programs) {
    size_t errors = checker->diagnostics->errors;
    diagnose(checker->diagnostics, DIAGNOSTIC_ABI_EXTERNAL, NOWHERE,
             "too many inputs are variants of each other, so %zu were compared with no other input; "
             "check them in smaller batches",
             programs->cut_off);
    for (size_t i = programs->all.count - programs->cut_off; i < programs->all.count; i++)
        checker->at_fault[programs->all.items[i].items[0]] |=
            severity_since(checker, errors) == SEVERITY_ERROR;
}

void check_external(Checker *checker, const Programs *programs) {
    const Members *members = &checker->members;
    if (programs->cut_off)
        report_cut_off(checker, programs);
    for (size_t i = 0; i < members->count; i++) {
        if (i == members->starts[members->items[i].module])
            find_receivers(checker, &members->items[i]);
        check_supplied(checker, &members->items[i]);
        check_member(checker, &members->items[i]);
    }
}
