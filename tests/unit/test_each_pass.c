#include "check/each_pass.h"
#include "tests/unit/support.h"

/* What is said after a pass that gives the kernel's instruction another opcode. */
static const char *after_pass(const char *body, const char *opcode) {
    Module *module = test_parse(arena_format(test_arena(), TEST_HEADER ".entry k() { %s }", body));
    Rewrite rewrite = {module, &(RewriteOptions){0}, test_diagnostics(), .scratch = test_arena()};
    for_each_statement (statement, &module->functions.items[0]->body)
        if (statement->kind == STATEMENT_INSTRUCTION)
            statement->name = module_name(module, opcode);
    verify_after_pass(&rewrite, "careless");
    return test_messages(rewrite.diagnostics);
}

Test(each_pass, names_the_pass_that_spoils_a_module) {
    expect_contains(after_pass(".reg .b32 r; add.u32 r, r, r;", "add.u64"),
                    "a bug in ptxrw: after the pass careless, add.u64 takes a 64-bit register here");
}

Test(each_pass, is_silent_on_a_right_change) {
    cr_expect_str_empty(after_pass(".reg .b32 r; add.u32 r, r, r;", "sub.u32"));
}

Test(each_pass, blames_no_pass_for_a_fault_of_the_input) {
    cr_expect_str_empty(after_pass(".reg .b32 r; add.u16 r, r, r;", "add.u64"));
}
