#include "tests/unit/support.h"
#include "tree/edit.h"
#include "tree/scope.h"

static Module *parse_kernel(const char *statements) {
    return test_parse(arena_format(test_arena(), TEST_HEADER ".entry k()\n{%s}\n", statements));
}

static StatementList *body_of(const Module *module) {
    return &VECTOR_LAST(&module->functions)->body;
}

/* A letter for the first operand of each instruction: equal for the same thing, and '-' if undeclared. */
static const char *bindings(const char *statements) {
    Module *module = parse_kernel(statements);
    ScopeWalker *walker = scope_walker_new(test_arena(), module);
    scope_enter(walker, module->functions.items[0]);
    Buffer letters = {0};
    for_each_statement (statement, body_of(module)) {
        scope_step(walker, statement);
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        Binding binding = scope_find(walker, statement_operand(statement, 0));
        buffer_format(test_arena(), &letters, "%c", binding.statement ? 'a' + (int)binding.index : '-');
    }
    return buffer_text(test_arena(), &letters).data;
}

Test(scope, an_inner_declaration_hides_an_outer_one_until_its_brace) {
    cr_expect_str_eq(bindings(".reg .b32 x; use x; { use x; .reg .b32 x; use x; } use x;"), "aaba");
}

Test(scope, a_range_declares_only_the_names_below_its_count) {
    cr_expect_str_eq(
        bindings(".reg .b32 %r<9>; use %r1; use %r01; use %r8; { .reg .b32 %r<2>; use %r1; use %r8; }"
                 "use %r9;"),
        "aabcb-");
}

Test(scope, a_label_that_is_still_ahead_hides_nothing_from_an_operand) {
    cr_expect_str_eq(bindings(".reg .b32 L; { use L; L: use L; } use L;"), "aba");
}

Test(scope, a_branch_sees_a_label_throughout_its_braces) {
    Module *module = parse_kernel("bra L; { bra L; L: bra L; } { bra L; } L: bra L; bra M; { M: }");
    ScopeWalker *walker = scope_walker_new(test_arena(), module);
    scope_enter(walker, module->functions.items[0]);
    Buffer directions = {0};
    for_each_statement (statement, body_of(module)) {
        scope_step(walker, statement);
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        const Statement *label =
            scope_find_label(walker, operand_text(module, statement_operand(statement, 0)));
        buffer_format(test_arena(), &directions, "%td ", label ? label - statement : 0);
    }
    cr_expect_str_eq(buffer_text(test_arena(), &directions).data, "9 1 -1 2 -1 0 ");
}

Test(symbols, a_local_name_is_neither_a_function_nor_a_special_register) {
    Module *module = test_parse(TEST_HEADER ".func f() { ret; }\n.func g() { ret; }\n"
                                            ".entry k() { { .reg .b64 f; .reg .v4 .b32 %ntid;\n"
                                            "mov.b64 f, f; mov.b32 %r1, %ntid.x; }\n"
                                            "mov.b32 %r1, %ntid.y; mov.b64 %rd1, g; call f; }");
    const Symbols *symbols = symbols_collect(test_arena(), module);
    cr_expect_not(symbols->all.items[0]->address_taken);
    cr_expect(symbols->all.items[1]->address_taken);
    const References *references = &symbols->all.items[2]->references;
    cr_assert_eq(references->special_reads.count, 1);
    cr_expect_eq(references->special_reads.items[0].component, 1);
    cr_assert_eq(references->calls.count, 1);
    cr_expect_eq(references->calls.items[0].callee, symbols->all.items[0]);
}

Test(edit, no_name_of_the_module_starts_with_a_fresh_one) {
    Module *module = parse_kernel(".reg .b32 %new0_<3>, %new1_7, %new2_;");
    Text first = name_text(module, make_fresh_name(module, "%new"));
    cr_expect_null(memmem(module->source->text, module->source->size, first.data, first.length));
    cr_expect_not(text_equals(first, name_text(module, make_fresh_name(module, "%new"))));
}

static void expect_body(const Module *module, const char *statements) {
    expect_text(pipeline_text(test_arena(), module),
                arena_format(test_arena(), TEST_HEADER ".entry k()\n{%s}\n", statements));
}

static Statement bare(Module *module, const char *opcode) {
    return make_statement(module, STATEMENT_INSTRUCTION, module_name(module, opcode), NULL, 0, (Span){0, 0});
}

Test(writer, changes_only_the_bytes_of_an_operand) {
    Module *module = parse_kernel("\n  mov.b32  %r1 ,/* a */%ntid.x ; // b\n");
    StatementList *body = body_of(module);
    Operand size = make_integer(module, 128);
    edit_replace_operand(module, body, &body->items[1], statement_operand(&body->items[1], 1), &size);
    expect_body(module, "\n  mov.b32  %r1 ,/* a */128 ; // b\n");
}

Test(writer, keeps_a_number_apart_from_the_opcode_before_it) {
    Module *module = parse_kernel("nanosleep.u32%ntid.x;");
    StatementList *body = body_of(module);
    Operand size = make_integer(module, 128);
    edit_replace_operand(module, body, &body->items[1], statement_operand(&body->items[1], 0), &size);
    expect_body(module, "nanosleep.u32 128;");
}

Test(writer, removes_a_line_only_if_nothing_else_is_on_it) {
    Module *module = parse_kernel("\n\ta;\n\tb; // why\n\tc; d;\n");
    StatementList *body = body_of(module);
    for (uint32_t i = 1; i <= 3; i++)
        edit_remove_statement(body, &body->items[i]);
    expect_body(module, "\n\t// why\n\td;\n");
}

Test(writer, inserts_in_order_with_the_indentation_of_the_next_line) {
    Module *module = parse_kernel("\n    a;\n");
    StatementList *body = body_of(module);
    edit_insert_before(module, body, 1, bare(module, "first"));
    edit_insert_before(module, body, 1, bare(module, "second"));
    edit_finish(module, body);
    expect_body(module, "\n    first;\n    second;\n    a;\n");
}

Test(writer, keeps_the_comments_inside_a_replaced_statement) {
    Module *module = parse_kernel("\n\tadd.s32 %r1, // one\n\t%r2, /* two */ 1;\n");
    StatementList *body = body_of(module);
    edit_replace_statement(body, &body->items[1], bare(module, "ret"));
    const char *written = pipeline_text(test_arena(), module).data;
    expect_contains(written, "// one\n");
    expect_contains(written, "/* two */");
    const Module *again = test_parse(written);
    cr_assert_eq(body_of(again)->count, 3);
    expect_text(name_text(again, body_of(again)->items[1].name), "ret");
}
