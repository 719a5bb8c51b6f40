#include "tests/unit/support.h"
#include "tool/toolchain/transcript.h"

static Transcript read_output(const char *output) {
    return transcript_read(test_arena(), text_of(output), "/tmp/a, line 1/module.ptx");
}

Test(transcript, a_function_of_two_kernels_keeps_the_worse_of_each_figure) {
    Transcript transcript =
        read_output("ptxas info    : 0 bytes gmem\n"
                    "ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
                    "ptxas info    : Function properties for k\n"
                    "    0 bytes stack frame, -8 bytes spill stores, 0 bytes spill loads\n"
                    "ptxas info    : Used 24 registers, 372 bytes cmem[0]\n"
                    "ptxas info    : Function properties for f\n"
                    "    8 bytes stack frame, 20 bytes spill stores, 4 bytes spill loads\n"
                    "ptxas info    : Compiling entry function 'j' for 'sm_80'\n"
                    "ptxas info    : Used 32 registers, used 1 barriers\n"
                    "ptxas info    : Compile time = 1.5 ms\n"
                    "ptxas info    : Function properties for f\n"
                    "    16 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\n");
    const FunctionUsage expected[] = {{"f", false, .figures = {0, 20, 12, 16}},
                                      {"j", true, .figures = {32, 0, 0, 0}},
                                      {"k", true, .figures = {24, 0, 0, 0}}};
    cr_assert_eq(transcript.usage.count, COUNT_OF(expected));
    cr_expect_eq(transcript.messages.count + transcript.other_lines.count, 0);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const FunctionUsage *actual = usage_find(&transcript.usage, expected[i].name);
        cr_assert_eq(actual, &transcript.usage.items[i]);
        cr_expect_eq(actual->is_kernel, expected[i].is_kernel);
        cr_expect_arr_eq(actual->figures, expected[i].figures, sizeof actual->figures);
    }
}

Test(transcript, messages) {
    static const struct {
        const char *line;
        ToolMessage expected;
    } cases[] = {
        {"ptxas /tmp/a, line 1/module.ptx, line 7; error   : No", {SEVERITY_ERROR, 7, "No"}},
        {"ptxas k.cu, line 7; warning : Hm", {SEVERITY_WARNING, 0, "k.cu, line 7: Hm"}},
        {"ptxas fatal   : Unexpected EOF encountered on line 14", {SEVERITY_ERROR, 14, "Unexpected EOF"}},
        {"ptxas fatal   : At start of '/tmp/a, line 1/module.ptx'",
         {SEVERITY_ERROR, 0, "At start of '<input>'"}},
        {"nvlink info    : Something", {SEVERITY_REMARK, 0, "Something"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Transcript transcript = read_output(cases[i].line);
        cr_assert_eq(transcript.messages.count, 1, "%s", cases[i].line);
        cr_expect_eq(transcript.messages.items->severity, cases[i].expected.severity, "%s", cases[i].line);
        cr_expect_eq(transcript.messages.items->line, cases[i].expected.line, "%s", cases[i].line);
        cr_expect_str_eq(transcript.messages.items->text, cases[i].expected.text);
    }
}
