#include "api/render.h"
#include "base/limits.h"
#include "tests/unit/support.h"

static const char *rendered(const Diagnostics *diagnostics, bool colored) {
    Buffer out = {0};
    render_diagnostics(test_arena(), &out, diagnostics, 0, colored);
    return buffer_text(test_arena(), &out).data;
}

/* An error at the first place where `word` stands in the text. */
static Diagnostics *error_at(const char *text, const char *word) {
    Diagnostics *diagnostics = test_diagnostics();
    uint32_t start = (uint32_t)(strstr(text, word) - text);
    diagnose_at(diagnostics, DIAGNOSTIC_SYNTAX, source_new(test_arena(), "k.ptx", text_of(text)),
                (Span){start, start + (uint32_t)strlen(word)}, "wrong");
    return diagnostics;
}

Test(render, has_the_form_of_gcc) {
    Diagnostics *diagnostics = error_at("first\r\n  mov r1, r2;\r\n", "r1");
    note(diagnostics, diagnostics->listed.items[0], (Location){.file = "c", .line = 6, .column = 9},
         "because");
    cr_expect_str_eq(rendered(diagnostics, false), "k.ptx:2:7: error: wrong [syntax]\n"
                                                   "    2 |   mov r1, r2;\n"
                                                   "      |       ^~\n"
                                                   "c:6:9: note: because\n");
}

Test(render, the_caret_follows_tabs_and_wide_encodings) {
    cr_expect_str_eq(rendered(error_at("\t\xC3\xA9\tbad;", "bad"), false),
                     "k.ptx:1:5: error: wrong [syntax]\n"
                     "    1 |         \xC3\xA9       bad;\n"
                     "      |                 ^~~\n");
}

Test(render, a_mark_on_one_byte_keeps_its_character_whole) {
    cr_expect_str_eq(rendered(error_at("caf\xC3\xA9s", "\xC3"), false), "k.ptx:1:4: error: wrong [syntax]\n"
                                                                        "    1 | caf\xC3\xA9s\n"
                                                                        "      |    ^\n");
}

Test(render, input_cannot_steer_the_terminal) {
    Diagnostics *diagnostics = error_at("\033[2J\xFF\xC2\x9B bad", "bad");
    diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE("a\nb"), "'%s'", "\033\r");
    cr_expect_str_eq(rendered(diagnostics, false), "k.ptx:1:9: error: wrong [syntax]\n"
                                                   "    1 | ?[2J??? bad\n"
                                                   "      |         ^~~\n"
                                                   "a?b: error: '\?\?'\n");
}

Test(render, a_long_line_is_a_window_around_the_caret) {
    const char *text =
        rendered(error_at(arena_format(test_arena(), "%9000s%9000s", "bad", ";"), "bad"), false);
    cr_expect_lt(strlen(text), 400);
    expect_contains(text, "k.ptx:1:8998: ");
    const char *excerpt = strstr(text, "| ...");
    const char *carets = strstr(text, "...\n      |");
    cr_assert(excerpt && carets);
    cr_expect_eq(strstr(excerpt, "bad") - excerpt, strstr(carets, "^~~\n") - strchr(carets, '|'));
}

Test(render, what_is_not_listed_is_counted) {
    Diagnostics *diagnostics = test_diagnostics();
    for (int i = 0; i < MAX_LISTED_DIAGNOSTICS + 3; i++)
        diagnose(diagnostics, DIAGNOSTIC_SYNTAX, NOWHERE, "wrong");
    expect_contains(rendered(diagnostics, false),
                    "[syntax]\nptxrw: note: 3 more diagnostics are not listed\n");
}

Test(render, color_ends_with_each_line) {
    cr_expect_str_eq(rendered(error_at("x", "x"), true),
                     "\033[1mk.ptx:1:1: \033[1;31merror: \033[0mwrong [syntax]\n"
                     "    1 | x\n"
                     "      | \033[1;31m^\033[0m\n");
}
