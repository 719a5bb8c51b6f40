/* However a module is laid out, formatting keeps its tokens and comments. */
#include "emit/format.h"
#include "tests/unit/support.h"
#include "tests/unit/tokens.h"

enum { LAYOUTS = 3000 };

static const char every_construct[] = TEST_HEADER
    ".file 1 \"a//b\", 2, 3\n"
    ".global .align 4 .attribute(.managed) .u32 t[2][2] = {{1, -2}, {3 % 2, - -4}}, u = 1 ? 2 : 3;\n"
    ".global .u8 m[] = {0xFF(generic(t) + 4), 7};\n"
    ".extern .func (.param .b32 r) f(.param .b32 a, .param .b8 b[]) .abi_preserve 8;\n"
    ".extern .func g .noreturn\n"
    ".func h() { ret; } .func other(); .alias other, h; .pragma \"nounroll\", \"x\";\n"
    ".visible .entry k(.param .u64 .ptr .global .align 8 out, .param .u32 old, .param .u32 n)\n"
    ".reqntid 32, 2 .pragma \"nounroll\"; {\n"
    ".reg .b32 %r<3>, x; .loc 1 2 3, function_name s + 1, inlined_at 1 2 3\n"
    "top: @!%p ld.v2.u32 {%r1, x}, [%rd1 + -4]; setp.lt.s32 %p | %q, %tid .x, (.s64)1 << 2;\n"
    "{ p: .callprototype (.param .b32 _) _ (.param .b32 _) .abi_preserve 8; call (x), %rd1, (x), p; }\n"
    "list: .branchtargets top, l<2>; .extern .func inner(.param .b32 a); ret; }\n"
    ".section .debug_info { s: .b8 1, 2 .b32 3 .b64 s - top, .debug_abbrev }\n";

static const char *const gaps[] = {
    " ",
    "\n",
    "\r\n",
    "\t",
    " // a, ;\n",
    " /* b */ ",
    " /* c\n , x // */ ",
    "\n// d */\n",
    " // e /*\r\n",
    "\n# 7 \"f.cu\"\n",
    "\n/* g *//* h\r\n*/\n",
};

static const char *random_layout(Arena *arena, unsigned seed) {
    Buffer text = {0};
    unsigned rarity = 1 + seed % 8;
    for (Token token = lexer_next(every_construct, 0); token.kind != TOKEN_END;
         token = lexer_next(every_construct, token.span.end)) {
        buffer_append(arena, &text,
                      (Text){every_construct + token.span.start, token.span.end - token.span.start});
        do
            buffer_append(arena, &text,
                          text_of(rand_r(&seed) % rarity ? " " : gaps[rand_r(&seed) % COUNT_OF(gaps)]));
        while (rand_r(&seed) % 3 == 0);
    }
    return buffer_text(arena, &text).data;
}

static const char *formatted(Arena *arena, const char *text) {
    Diagnostics *diagnostics = test_diagnostics();
    Module *module = pipeline_parse(arena, "layout.ptx", text_of(text), diagnostics);
    if (!module)
        cr_assert_fail("%s%s", test_messages(diagnostics), text);
    return emit_formatted(arena, module).data;
}

static void require_same(const char *expected, const char *actual, unsigned seed) {
    size_t same = 0;
    while (expected[same] && expected[same] == actual[same])
        same++;
    size_t shown = same > 60 ? same - 60 : 0;
    if (expected[same] != actual[same])
        cr_assert_fail("layout %u: expected\n%.120s\nand not\n%.120s", seed, expected + shown,
                       actual + shown);
}

Test(format, random_layouts_keep_their_tokens_and_comments) {
    Arena *arena = arena_child(test_arena());
    for (unsigned seed = 0; seed < LAYOUTS; seed++, arena_reset(arena)) {
        const char *input = random_layout(arena, seed), *output = formatted(arena, input);
        require_same(listed_tokens(arena, input).data, listed_tokens(arena, output).data, seed);
        require_same(listed_comments(arena, input).data, listed_comments(arena, output).data, seed);
        require_same(output, formatted(arena, output), seed);
    }
}
