#include "check/abi/link.h"

#include "check/abi/checker.h"

static Diagnostic *raise_redeclared(Checker *checker, const Party *party, const Party *other) {
    Arena *words = checker->words;
    const char *what = other->is_defined ? "definition" : "declaration";
    bool elsewhere = strcmp(party->location.file, other->location.file) != 0;
    Diagnostic *diagnostic = diagnose(checker->diagnostics, DIAGNOSTIC_ABI_MISMATCH, party->location,
                                      "%s has %s here, but its %s%s%s has %s", party_text(words, party),
                                      abi_text(words, party->abi), what, elsewhere ? " in " : "",
                                      elsewhere ? other->location.file : "", abi_text(words, other->abi));
    note(checker->diagnostics, diagnostic, other->location, "that %s is here", what);
    return diagnostic;
}

static Diagnostic *raise_mismatch(Checker *checker, const Bond *bond, const Party *party,
                                  const Party *other) {
    static const struct {
        const char *tie, *place;
    } phrases[] = {
        [BOND_ALIAS] = {"it is an alias of", "the alias is made here"},
        [BOND_TRACE] = {"its call goes to", "the call is here"},
        [BOND_LIST] = {"it is in one list of call targets with", "the list is here"},
        [BOND_LIST_CALL] = {"it is called through",
                            "the call is here; only a .callprototype can carry a contract"},
    };
    if (bond->kind == BOND_DECLARATION)
        return raise_redeclared(checker, party, other);
    Arena *words = checker->words;
    bool has_other = bond->kind != BOND_LIST_CALL;
    const char *other_name = has_other ? party_text(words, other) : "a list of targets";
    Diagnostic *diagnostic =
        diagnose(checker->diagnostics, DIAGNOSTIC_ABI_MISMATCH, party->location,
                 "%s has %s, but %s %s, which has %s", party_text(words, party), abi_text(words, party->abi),
                 phrases[bond->kind].tie, other_name, abi_text(words, has_other ? other->abi : NO_ABI));
    note(checker->diagnostics, diagnostic, bond->location, "%s", phrases[bond->kind].place);
    if (has_other)
        note(checker->diagnostics, diagnostic, other->location, "%s is here", other_name);
    return diagnostic;
}

static void check_pair(Checker *checker, const Bond *bond, const Member *member, const Member *other) {
    if (bond_holds(bond->kind, member->party, other->party))
        return;
    Findings *findings = findings_of(checker, member);
    findings->is_disputed = findings_of(checker, other)->is_disputed = true;
    if (!findings->of_pair) {
        size_t errors = checker->diagnostics->errors;
        Diagnostic *diagnostic = raise_mismatch(checker, bond, member->party, other->party);
        const Member *pair[] = {bond->kind == BOND_LIST_CALL ? member : other, member};
        advise(&checker->adviser, diagnostic, &(MemberList){pair, 2, 2});
        arena_reset(checker->words);
        findings->of_pair = severity_since(checker, errors);
    }
    if (findings->of_pair == SEVERITY_ERROR)
        checker->at_fault[member->module] = checker->at_fault[other->module] = true;
}

static void check_bonds(Checker *checker, const Summary *summary, size_t module) {
    const Member *members = checker->members.items + checker->members.starts[module];
    for_each_item (bond, &summary->bonds)
        check_pair(checker, bond, &members[bond->party], &members[bond->other]);
}

/* Compares each module's view of a public function with its definition. `models` starts and ends all NULL. */
static void check_names(Checker *checker, Arena *arena, const Program *program, const Member **models) {
    const Members *members = &checker->members;
    MemberList publics = {0};
    for_each_item (module, program)
        for (size_t i = members->starts[*module]; i < members->starts[*module + 1]; i++)
            if (members->items[i].public_name)
                VECTOR_PUSH(arena, &publics, &members->items[i]);
    for_each_item (member, &publics) {
        const Member **model = &models[(*member)->public_name];
        if (!*model || ((*member)->party->is_defined && !(*model)->party->is_defined))
            *model = *member;
    }
    for_each_item (member, &publics) {
        const Member *model = models[(*member)->public_name];
        findings_of(checker, *member)->met_definition |= model->party->is_defined;
        check_pair(checker, &(Bond){.kind = BOND_DECLARATION}, *member, model);
    }
    for_each_item (member, &publics)
        models[(*member)->public_name] = NULL;
}

static bool has_any_contract(Summary *const *summaries, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; summaries[i] && j < summaries[i]->parties.count; j++)
            if (summaries[i]->parties.items[j].origin.by_rule ||
                !abi_equals(summaries[i]->parties.items[j].abi, NO_ABI))
                return true;
    return false;
}

void link_check(Arena *scratch, Summary *const *summaries, size_t count, Diagnostics *diagnostics,
                bool *at_fault) {
    if (!has_any_contract(summaries, count))
        return;
    Checker checker = {.words = arena_child(scratch),
                       .diagnostics = diagnostics,
                       .members = members_collect(scratch, summaries, count)};
    checker.at_fault = at_fault;
    checker.findings = ARENA_ARRAY(scratch, Findings, checker.members.count);
    const Member **models = ARENA_ARRAY(scratch, const Member *, names_count(&checker.members.names) + 1);
    Programs programs = link_programs(scratch, summaries, count);
    Arena *tables = arena_child(scratch);
    for_each_item (program, &programs.all) {
        checker.adviser = (Adviser){tables, checker.words, diagnostics, &checker.members, program, NULL};
        for_each_item (module, program)
            check_bonds(&checker, summaries[*module], *module);
        check_names(&checker, tables, program, models);
        check_signatures(&checker, tables, program);
        arena_reset(tables);
    }
    check_external(&checker, &programs);
}
