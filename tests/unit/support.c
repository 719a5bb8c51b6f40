#include "tests/unit/support.h"

Arena *test_arena(void) {
    static Arena arena;
    return &arena;
}

Diagnostics *test_diagnostics(void) {
    Diagnostics *diagnostics = ARENA_NEW(test_arena(), Diagnostics);
    diagnostics->arena = test_arena();
    diagnostics->policy = ARENA_NEW(test_arena(), DiagnosticPolicy);
    return diagnostics;
}

const char *test_messages(const Diagnostics *diagnostics) {
    Buffer messages = {0};
    for_each_item (diagnostic, &diagnostics->listed)
        buffer_format(test_arena(), &messages, "%s\n", (*diagnostic)->message);
    return buffer_text(test_arena(), &messages).data;
}

Module *test_parse(const char *ptx) {
    Diagnostics *diagnostics = test_diagnostics();
    Module *module = pipeline_parse(test_arena(), "test.ptx", text_of(ptx), diagnostics);
    cr_assert(module, "%s", test_messages(diagnostics));
    return module;
}

const char *test_rewrite(const char *ptx, const RewriteOptions *options) {
    Diagnostics *diagnostics = test_diagnostics();
    Rewrite *rewrite = pipeline_run_alone(test_arena(), "test.ptx", text_of(ptx), options, diagnostics);
    cr_assert(rewrite, "%s", test_messages(diagnostics));
    return pipeline_text(test_arena(), rewrite->module).data;
}
