#include "contract/budget.h"
#include "contract/demangle.h"
#include "tests/unit/support.h"

#include <fnmatch.h>

enum { NO_RULE = -1 };

static bool read_into(Contract *contract, const char *text, Diagnostics *diagnostics) {
    return contract_read(contract, source_new(test_arena(), "test.contract", text_of(text)), diagnostics);
}

static Contract *contract_of(const char *text) {
    Contract *contract = contract_new(test_arena());
    Diagnostics *diagnostics = test_diagnostics();
    cr_assert(read_into(contract, text, diagnostics), "%s\n%s", text, test_messages(diagnostics));
    return contract;
}

static Matcher *matcher_of(const char *text, RuleKind kind) {
    Contract *contract = contract_of(text);
    RuleUse *matched = ARENA_ARRAY(test_arena(), RuleUse, contract_rule_count(contract));
    return matcher_new(test_arena(), contract, kind, matched);
}

static void select_name(Matcher *matcher, const char *name, const char *signature, uint32_t index) {
    matcher_start(matcher, true);
    matcher_add_name(matcher, text_of(name), false);
    matcher_select(matcher, text_of(signature), index);
}

static int winner(const Matcher *matcher, Setting setting) {
    const Rule *rule = matcher_winner(matcher, setting);
    return rule ? (int)rule->number : NO_RULE;
}

static bool fits(const char *pattern, const char *name) {
    Matcher *matcher = matcher_of(arena_format(test_arena(), ".func %s .abi_preserve 8", pattern), RULE_FUNC);
    select_name(matcher, name, "", ANY_INDEX);
    return winner(matcher, SETTING_ABI_PRESERVE) == 0;
}

Test(contract, a_rule_reads_the_same_however_it_is_typed) {
    static const char *const spellings[] = {
        ".entry k .reqntid 32, 8 .maxnreg none",
        "\xEF\xBB\xBF.entry k .reqntid 32, 8 .maxnreg none\r\n",
        "\n\n\t.entry\tk\t.reqntid 32,8\t.maxnreg none ;\n\n",
        "ENTRY k ReqNtid=32 , 8 maxnreg = NONE",
        "# caf\xC3\xA9\r.entry \"k\" .maxnreg none .reqntid 32, 8; // it's \"open\r",
        ".entry\xC2\xA0k .reqntid 32, 8 .maxnreg none# note\n\x1A",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Matcher *matcher = matcher_of(spellings[i], RULE_ENTRY);
        select_name(matcher, "k", "", ANY_INDEX);
        const Rule *rule = matcher_winner(matcher, SETTING_REQNTID);
        cr_assert(rule, "%s", spellings[i]);
        const RuleValue expected[SETTING_COUNT] = {
            [SETTING_REQNTID] = {VALUE_COUNTS, 2, {32, 8}}, [SETTING_MAXNREG] = {.kind = VALUE_NONE}};
        cr_expect_arr_eq(rule->values, expected, sizeof expected, "%s", spellings[i]);
    }
}

Test(contract, counts_are_taken_up_to_the_limits_of_ptxas) {
    static const struct {
        const char *rule;
        bool is_valid;
    } rules[] = {
        {".func f .abi_preserve 0", true},
        {".func f .abi_preserve 00", false},
        {".func f .abi_preserve 237", true},
        {".func f .abi_preserve 238", false},
        {".func f .abi_preserve_control 11", true},
        {".func f .abi_preserve_control 12", false},
        {".entry k .maxnreg 1", true},
        {".entry k .maxnreg 0", false},
        {".entry k .reqntid 1, 1, 1", true},
        {".entry k .reqntid 1, 0", false},
        {".entry k .maxnreg 4294967295", true},
        {".entry k .maxnreg 4294967297", false},
        {".func f .abi_preserve +8", false},
        {".func f .abi_preserve 8U", false},
        {".func f .abi_preserve 8.0", false},
        {".func f .abi_preserve \"8\"", false},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        cr_expect_eq(read_into(contract_new(test_arena()), rules[i].rule, test_diagnostics()),
                     rules[i].is_valid, "%s", rules[i].rule);
}

Test(contract, a_value_has_the_bits_that_its_type_gives_it) {
    static const struct {
        const char *text;
        Directive type;
        bool fits;
        uint64_t bits;
    } values[] = {
        {"-1", DIRECTIVE_U32, true, 0xFFFFFFFF},
        {"4294967295", DIRECTIVE_S32, true, 0xFFFFFFFF},
        {"4294967296", DIRECTIVE_U32, false, 0},
        {"-128", DIRECTIVE_S8, true, 0x80},
        {"-129", DIRECTIVE_S8, false, 0},
        {"-9223372036854775808", DIRECTIVE_S64, true, 1ULL << 63},
        {"18446744073709551616", DIRECTIVE_U64, false, 0},
        {"0XfF", DIRECTIVE_B8, true, 0xFF},
        {"010", DIRECTIVE_U32, false, 0},
        {"2", DIRECTIVE_F32, true, 0x40000000},
        {"2", DIRECTIVE_B32, true, 2},
        {"0x2", DIRECTIVE_F32, true, 2},
        {"0.25", DIRECTIVE_B32, true, 0x3E800000},
        {"25e-2f", DIRECTIVE_F64, true, 0x3FD0000000000000},
        {"-0.0", DIRECTIVE_F32, true, 0x80000000},
        {"1.00000005960464478", DIRECTIVE_F32, true, 0x3F800001}, /* rounding twice would give 1 */
        {"1e39", DIRECTIVE_F32, false, 0},
        {"0.25", DIRECTIVE_U32, false, 0},
        {"0.25", DIRECTIVE_B16, false, 0},
        {"0f3E800000", DIRECTIVE_F32, true, 0x3E800000},
        {"0f3E800000", DIRECTIVE_F64, false, 0},
        {"0f3E8", DIRECTIVE_F32, false, 0},
        {".", DIRECTIVE_F32, false, 0},
        {"1", DIRECTIVE_B128, false, 0},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Literal literal;
        uint64_t bits = 0;
        bool fits = literal_parse(test_arena(), text_of(values[i].text), &literal) &&
                    !literal_bits(&literal, values[i].type, &bits);
        cr_expect_eq(fits, values[i].fits, "%s", values[i].text);
        cr_expect(!fits || bits == values[i].bits, "%s", values[i].text);
    }
}

Test(contract, conditions_read_the_same_as_a_profile_prints_them) {
    Matcher *matcher = matcher_of(".specialize k .ntid 32, 8 .param 2 = -7 .param 3 + 4 .u32 = 80 .only\n"
                                  "SPECIALISE * only ntid=32,8,1 param 2 -7 .param 3+4.U32=80\n",
                                  RULE_SPECIALIZE);
    select_name(matcher, "k", "", ANY_INDEX);
    Rules rules = matcher_selected(matcher, test_arena());
    cr_assert_eq(rules.count, 2);
    for (size_t i = 0; i < rules.count; i++) {
        const Conditions *conditions = &rules.items[i]->conditions;
        const ParameterCondition *tests = conditions->parameters.items;
        cr_expect_eq(rules.items[i]->number, i);
        cr_expect_arr_eq(conditions->ntid, ((uint32_t[]){32, 8, 1}), sizeof conditions->ntid);
        cr_assert(conditions->only && !conditions->nctaid[0] && conditions->parameters.count == 2);
        cr_expect(tests[0].index == 2 && !tests[0].type && tests[0].value.negative);
        cr_expect(tests[1].index == 3 && tests[1].offset == 4 && tests[1].type == DIRECTIVE_U32);
        cr_expect_eq(tests[1].value.magnitude, 80);
    }
}

Test(contract, the_last_budget_for_the_architecture_wins_each_limit) {
    Matcher *matcher = matcher_of(".budget * .spill 0 .registers 64\n"
                                  ".budget k .target sm_90 .registers 168\n"
                                  ".budget k .target SM_90a .spill none\n",
                                  RULE_BUDGET);
    static const struct {
        Target target;
        uint32_t registers;
        bool limits_spills;
    } runs[] = {{{80, 0}, 64, true}, {{90, 0}, 168, true}, {{90, 'a'}, 168, false}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        BudgetLimits limits = budget_limits(matcher, TEXT("_Z1kv"), true, runs[i].target);
        cr_expect_eq(limits.of[SETTING_REGISTERS].value, runs[i].registers);
        cr_expect_eq(limits.of[SETTING_SPILL].rule != NULL, runs[i].limits_spills);
        cr_expect_null(limits.of[SETTING_STACK].rule);
    }
}

Test(contract, an_error_is_located_and_reading_goes_on) {
    Diagnostics *diagnostics = test_diagnostics();
    cr_expect_not(read_into(contract_new(test_arena()),
                            "# one\r\n.func f .abi_preserv 8\r\n.func g .abi_preserve 8\r\n.entry k\r\n",
                            diagnostics));
    cr_assert_eq(diagnostics->listed.count, 2);
    cr_expect_eq(diagnostics->listed.items[0]->location.line, 2);
    cr_expect_eq(diagnostics->listed.items[0]->location.column, 9);
    cr_expect_eq(diagnostics->listed.items[1]->location.line, 4);
    expect_contains(test_messages(diagnostics), "did you mean '.abi_preserve'?");
}

Test(contract, every_beginning_of_a_rule_is_read_or_refused_with_a_message) {
    const Text rule =
        TEXT(".callprototype \"f(int, int)\" .index=1 .signature \"b32(b8[16])\" .abi_preserve 8; # c");
    for (size_t length = 0; length <= rule.length; length++) {
        Diagnostics *diagnostics = test_diagnostics();
        const char *text = arena_string(test_arena(), (Text){rule.data, length});
        bool is_read = read_into(contract_new(test_arena()), text, diagnostics);
        cr_expect_eq(is_read, !length || strstr(text, "preserve 8"), "%s", text);
        cr_expect_eq(diagnostics->errors, !is_read, "%s", text);
    }
}

Test(contract, a_pattern_is_tried_on_each_form_of_a_name) {
    static const char hidden[] = "_ZN29_INTERNAL_c1ffbc11_4_s_cu_tab5localEi";
    static const struct {
        const char *pattern, *name;
        bool fits;
    } pairs[] = {
        {"f?", "f1", true},
        {"f?", "f", false},
        {"F", "f", false},
        {"\"f*\"", "f1", false},
        {"f[12]*", "f1", false},
        {"_ZN3mat4evalEfi", "_ZN3mat4evalEfi$12", true},
        {"mat::eval", "_ZN3mat4evalEfi", true},
        {"eval", "_ZN3mat4evalEfi", false},
        {"mat::eval(float,int)", "_ZN3mat4evalEfi", true},
        {"\"mat::eval(float)\"", "_ZN3mat4evalEfi", false},
        {"mat::eval(float,*)", "_ZN3mat4evalEfi", true},
        {"\"int pick<int>(int)\"", "_Z4pickIiET_S0_", true},
        {"pick<*>", "_Z4pickIiET_S0_", true},
        {"tmpl<*, 96, *>", "_Z4tmplIjLi96EfEvPT_", true},
        {"tmpl<*,96,*>", "_Z4tmplIjLi96EfEvPT_", true},
        {"tmpl< unsigned int,\xC2\xA0*>", "_Z4tmplIjLi96EfEvPT_", true},
        {"tmpl<*, 97, *>", "_Z4tmplIjLi96EfEvPT_", false},
        {"(anonymous namespace)::*", "_ZN12_GLOBAL__N_11kEv", true},
        {"operator<", "_Zlt1AS_", true},
        {"Disc::area", "_ZThn8_N4Disc4areaEv$2", true},
        {"*virtual*", "_ZThn8_N4Disc4areaEv", false},
        {"f$3", "f$3", true},
        {"f$3", "f", false},
        {"f", "f$part$0", false},
        {"local", hidden, true},
        {"loc*", hidden, true},
        {"*::local", hidden, true},
        {"local", "_ZN12MY_INTERNAL_5localEi", false},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_eq(fits(pairs[i].pattern, pairs[i].name), pairs[i].fits, "%s on %s", pairs[i].pattern,
                     pairs[i].name);
}

Test(contract, the_last_rule_that_has_a_directive_wins_it) {
    Matcher *matcher = matcher_of(".func f .abi_preserve 1 .abi_preserve_control 1\n"
                                  ".func * .abi_preserve 2\n"
                                  ".func f .abi_preserve keep\n"
                                  ".callprototype f .abi_preserve 3\n",
                                  RULE_FUNC);
    select_name(matcher, "f", "", ANY_INDEX);
    cr_expect_eq(winner(matcher, SETTING_ABI_PRESERVE_CONTROL), 0);
    for (int expected = 2; expected >= 0; expected--) {
        cr_assert_eq(winner(matcher, SETTING_ABI_PRESERVE), expected);
        matcher_pass_over(matcher, matcher_winner(matcher, SETTING_ABI_PRESERVE), SETTING_ABI_PRESERVE);
    }
    cr_expect_eq(winner(matcher, SETTING_ABI_PRESERVE), NO_RULE);
}

Test(contract, selectors_must_all_hold) {
    Matcher *matcher = matcher_of(".callprototype k .index 1 .abi_preserve 2\n"
                                  ".callprototype * .signature \"B32 (.b64, b8[16])\" .abi_preserve 2\n"
                                  ".callprototype k .index 2 .signature void() .abi_preserve 2\n",
                                  RULE_CALLPROTOTYPE);
    static const struct {
        const char *name, *signature;
        uint32_t index;
        int winner;
    } calls[] = {
        {"k", "void()", 0, NO_RULE},    {"k", "void()", 1, 0}, {"j", "void()", 1, NO_RULE},
        {"k", "b32(b64,b8[16])", 1, 1}, {"k", "void()", 2, 2}, {"k", "void(b32)", 2, NO_RULE},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        select_name(matcher, calls[i].name, calls[i].signature, calls[i].index);
        cr_expect_eq(winner(matcher, SETTING_ABI_PRESERVE), calls[i].winner, "call %zu", i);
    }
}

Test(contract, a_rule_that_is_overridden_still_counts_as_used) {
    Contract *contract =
        contract_of(".func f .abi_preserve 2\n.func g .abi_preserve 2\n.func f .abi_preserve 4\n");
    RuleUse matched[3] = {0};
    select_name(matcher_new(test_arena(), contract, RULE_FUNC, matched), "f", "", ANY_INDEX);
    Diagnostics *diagnostics = test_diagnostics();
    contract_report_unused(contract, matched, diagnostics);
    cr_assert_eq(diagnostics->listed.count, 1);
    cr_expect_eq(diagnostics->listed.items[0]->location.line, 2);
}

static const char *random_word(unsigned *seed, const char *letters) {
    Buffer word = {0};
    for (int length = 1 + rand_r(seed) % 12; length > 0; length--)
        VECTOR_PUSH(test_arena(), &word, letters[(size_t)rand_r(seed) % strlen(letters)]);
    return buffer_text(test_arena(), &word).data;
}

Test(contract, the_index_of_globs_finds_what_trying_each_would) {
    enum { RULES = 300, NAMES = 300 };
    unsigned seed = 1;
    const char *globs[RULES];
    Buffer text = {0};
    for (size_t i = 0; i < RULES; i++) {
        globs[i] = random_word(&seed, "aaabbb*?");
        buffer_format(test_arena(), &text, ".func %s .abi_preserve 8\n", globs[i]);
    }
    Contract *contract = contract_of(buffer_text(test_arena(), &text).data);
    for (size_t round = 0; round < NAMES; round++) {
        const char *name = random_word(&seed, "ab");
        RuleUse matched[RULES] = {0}, expected[RULES];
        select_name(matcher_new(test_arena(), contract, RULE_FUNC, matched), name, "", ANY_INDEX);
        for (size_t i = 0; i < RULES; i++)
            expected[i] = fnmatch(globs[i], name, 0) ? USE_SOUGHT : USE_SOUGHT | USE_MATCHED;
        cr_expect_arr_eq(matched, expected, sizeof expected, "%s", name);
    }
}

Test(contract, a_name_that_doubles_at_each_step_is_not_demangled) {
    Buffer name = {0};
    buffer_append(test_arena(), &name, TEXT("_Z1f1A1BIS_S_E"));
    for (const char *step = "123456789ABCDEFGHIJKLMNOPQRSTUVW"; *step; step++) {
        buffer_format(test_arena(), &name, "S0_IS%c_S%c_E", *step, *step);
        if (*step == '1')
            expect_text(demangle(test_arena(), buffer_text(test_arena(), &name), true),
                        "f(A, B<A, A>, B<B<A, A>, B<A, A> >)");
    }
    cr_expect_null(demangle(test_arena(), buffer_text(test_arena(), &name), true).data);
}
