#include "base/limits.h"
#include "parser/parser.h"
#include "tests/unit/support.h"
#include "tree/constant.h"

#include <stdlib.h>

static const char *in_body(const char *statements) {
    return arena_format(test_arena(), TEST_HEADER ".entry k()\n{\n%s\n}\n", statements);
}

static const char *errors_of(const char *ptx) {
    Diagnostics *diagnostics = test_diagnostics();
    pipeline_parse(test_arena(), "test.ptx", text_of(ptx), diagnostics);
    return test_messages(diagnostics);
}

static const char *repeated(const char *text, int count) {
    Buffer buffer = {0};
    while (count--)
        buffer_append(test_arena(), &buffer, text_of(text));
    return buffer_text(test_arena(), &buffer).data;
}

static void describe_statement(Buffer *out, const Module *module, const Statement *statement) {
    Text name = statement->name ? name_text(module, statement->name) : TEXT("");
    buffer_format(test_arena(), out, "%u-%u kind %d '%.*s' guarded %d registers %d:", statement->span.start,
                  statement->span.end, statement->kind, TEXT_ARG(name), statement->guarded,
                  statement->only_registers);
    for_each_node (node, statement)
        buffer_format(test_arena(), out, " (%u-%u kind %d size %u '%.*s')", node->span.start, node->span.end,
                      node->kind, operand_size(node),
                      TEXT_ARG(operand_is_leaf(node) && node->value ? operand_text(module, node) : TEXT("")));
    buffer_append(test_arena(), out, TEXT("\n"));
}

/* The errors with their places, or else every field of every body. */
static const char *outcome(Module *(*parse)(Arena *, Source *, Diagnostics *), const char *ptx) {
    Diagnostics *diagnostics = test_diagnostics();
    const Module *module =
        parse(test_arena(), source_new(test_arena(), "test.ptx", text_of(ptx)), diagnostics);
    if (!module)
        return arena_format(test_arena(), "refused: %s", test_messages(diagnostics));
    Buffer out = {0};
    for_each_item (function, &module->functions)
        for_each_statement (statement, &(*function)->body)
            describe_statement(&out, module, statement);
    return buffer_text(test_arena(), &out).data;
}

#define PICK(seed, choices) ((choices)[(size_t)nrand48(seed) % COUNT_OF(choices)])

static const char *random_statements(unsigned short seed[3]) {
    static const char *const starts[] = {"",     "",       "",      "@%p1 ",    "@!%p2\t", "@p ",     "@ !p ",
                                         "L1: ", "$L__2:", "%r1: ", "// c\n\t", "/* c */", "{ ret; }"};
    static const char *const opcodes[] = {"mov.u32 ",
                                          "mov.u32\t",
                                          "bra ",
                                          "mov .u32 ",
                                          "ret",
                                          "a.b::c.d",
                                          "ld.global.nc.L1::no_allocate.v4.f32 "};
    static const char *const operands[] = {
        "%r1",     "%rd20",   "%pm1",       "%r1.x",     "%tid.x",     "%r1x",  "f",         "$L__2",
        "_",       "0",       "017",        "0x1FU",     "1e+5",       "1.",    ".5",        "0f3F800000",
        "WARP_SZ", "-1",      "!%p1",       "-f",        "[%rd1]",     "[f+4]", "[%rd1+-8]", "[%rd1+ 4]",
        "[4]",     "[%r1-4]", "[f, {%r1}]", "{%r1,%r2}", "{ %r1, _ }", "{}",    "%p1|%p2",   "f+4",
        "(f, g)",  "f[1]",    "mov.u32",    "- 1",       "[f].unified"};
    static const char *const commas[] = {", ", ", ", ",", " , ", ",\n"};
    static const char *const ends[] = {";\n", ";\n\t", "; ", ";\r\n", " ;", ";"};
    static const char noise[] = " \t\n;:,.@!-+[]{}%$_0189efxU=/\"";
    Buffer out = {0};
    for (long statements = 1 + nrand48(seed) % 3; statements--;) {
        const char *start = PICK(seed, starts);
        buffer_format(test_arena(), &out, "%s%s", start, PICK(seed, opcodes));
        for (long count = nrand48(seed) % 4; count--;) {
            buffer_append(test_arena(), &out, text_of(PICK(seed, operands)));
            buffer_append(test_arena(), &out, text_of(count ? PICK(seed, commas) : ""));
        }
        buffer_append(test_arena(), &out, text_of(PICK(seed, ends)));
    }
    if (out.count && nrand48(seed) % 2) {
        size_t at = (size_t)nrand48(seed) % out.count;
        out.items[at] = noise[(size_t)nrand48(seed) % strlen(noise)];
    }
    return buffer_text(test_arena(), &out).data;
}

Test(parser, the_short_cut_agrees_with_the_grammar) {
    enum { TRIALS = 20000 };
    unsigned short seed[3] = {1, 2, 3};
    int refused = 0;
    for (int i = 0; i < TRIALS; i++) {
        const char *ptx = in_body(random_statements(seed));
        const char *expected = outcome(parse_module_by_grammar, ptx), *actual = outcome(parse_module, ptx);
        if (strcmp(actual, expected) != 0)
            cr_assert_fail("%s\ngives\n%s\nand not\n%s", ptx, actual, expected);
        refused += text_starts_with(text_of(expected), TEXT("refused"));
        arena_reset(test_arena());
    }
    cr_expect(refused > TRIALS / 10 && refused < TRIALS * 2 / 3, "%d were refused", refused);
}

Test(parser, the_short_cut_takes_any_number_of_operands) {
    for (int count = 20; count < 400; count += 7) {
        const char *ptx =
            in_body(arena_format(test_arena(), "a %s1; b {%s1}; c %s1;", repeated("%r1, ", count),
                                 repeated("%r1, ", count), repeated("[f+-1], ", count)));
        cr_expect_str_eq(outcome(parse_module, ptx), outcome(parse_module_by_grammar, ptx));
    }
}

static const char *nested(const char *before, const char *open, const char *close, const char *after,
                          int depth) {
    return in_body(arena_format(test_arena(), "%s%s%s%s%s", before, repeated(open, depth), *before ? "1" : "",
                                repeated(close, depth), after));
}

Test(parser, nests_to_its_limit_and_refuses_more_by_name) {
    static const char *const shapes[][4] = {{"", "{", "}", ""},
                                            {"mov.u32 %r1, ", "(", ")", ";"},
                                            {"mov.u32 %r1, ", "~", "", ";"},
                                            {"mov.u32 %r1, ", "", "+1", ";"},
                                            {".global .u32 a = ", "{", "}", ";"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *const *shape = shapes[i];
        cr_expect_str_empty(errors_of(nested(shape[0], shape[1], shape[2], shape[3], MAX_NESTING - 1)));
        expect_contains(errors_of(nested(shape[0], shape[1], shape[2], shape[3], MAX_NESTING + 1)), "2048");
        expect_contains(errors_of(nested(shape[0], shape[1], shape[2], shape[3], 100 * MAX_NESTING)), "2048");
    }
}

Test(parser, refuses_endless_qualifiers_and_spaced_names_by_name) {
    static const char *const shapes[][4] = {{".global ", ".align 4 ", ".u32 a;", "limit of 1024 qualifiers"},
                                            {".func f() ", ".noreturn ", ";", "limit of 1024 directives"},
                                            {"add", " .u32", " a, b, c;", "limit of 4096 bytes"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *const *shape = shapes[i];
        const char *statement =
            arena_format(test_arena(), "%s%s%s", shape[0], repeated(shape[1], 2000), shape[2]);
        expect_contains(errors_of(in_body(statement)), shape[3]);
    }
}

static bool evaluates(const char *expression, uint64_t *value) {
    const Module *module = test_parse(in_body(arena_format(test_arena(), "mov.u64 %%rd1, %s;", expression)));
    return operand_integer(module, statement_operand(&module->functions.items[0]->body.items[1], 1), value);
}

Test(parser, gives_constant_expressions_their_precedence_and_sign) {
    static const struct {
        const char *expression;
        int64_t value;
    } known[] = {{"1 + 2 * 3", 7},
                 {"(1 + 2) * 3", 9},
                 {"10 - 3 - 2", 5},
                 {"1 << 2 + 1", 8},
                 {"010", 8},
                 {"0b101", 5},
                 {"0xFFU", 255},
                 {"WARP_SZ", 32},
                 {"-7 / 2", -3},
                 {"-8 >> 1", -4},
                 {"-1 < 0", 1},
                 {"-1 < 0U", 0},
                 {"!5 | 2", 2},
                 {"0 ? 1 : 0 ? 2 : 3", 3},
                 {"(.u64)-1 >> 63", 1},
                 {"6 & 3 ^ 1", 3}};
    static const char *const unknown[] = {"1 / 0", "1 << 64", "1.0", "f + 1", "99999999999999999999"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        cr_expect(evaluates(known[i].expression, &value) && (int64_t)value == known[i].value, "%s",
                  known[i].expression);
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        cr_expect_not(evaluates(unknown[i], &value), "%s", unknown[i]);
}
