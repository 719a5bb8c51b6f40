#include "rewrite/profile_prologue.h"

#include "ir/parameters.h"
#include "rewrite/profile.h"

/* In the code below, ^ stands for the prefix of the prologue's own names. */

static const char declarations[] = ".reg .pred %^_p; .reg .b32 %^_r<2>; .reg .b64 %^_rd<5>;\n";

static const char only_first_thread[] = "mov.u32 %^_r0, %tid.x;\n"
                                        "mov.u32 %^_r1, %tid.y; or.b32 %^_r0, %^_r0, %^_r1;\n"
                                        "mov.u32 %^_r1, %tid.z; or.b32 %^_r0, %^_r0, %^_r1;\n"
                                        "mov.u32 %^_r1, %ctaid.x; or.b32 %^_r0, %^_r0, %^_r1;\n"
                                        "mov.u32 %^_r1, %ctaid.y; or.b32 %^_r0, %^_r0, %^_r1;\n"
                                        "mov.u32 %^_r1, %ctaid.z; or.b32 %^_r0, %^_r0, %^_r1;\n"
                                        "setp.ne.u32 %^_p, %^_r0, 0;\n";

/* Launch n, in rd0, lies in an aligned window of 2^k launches, where 2^k <= n / 24 < 2^(k+1). So each
 * doubling of n prints 24 more lines, and a million launches 392 at most. The window's size goes to rd1, n's
 * place in it to rd3 and its start to rd0. */
static const char find_window[] = "mul.hi.u64 %^_rd1, %^_rd0, 0x0AAAAAAAAAAAAAAB;\n"
                                  "or.b64 %^_rd1, %^_rd1, 1;\n"
                                  "clz.b64 %^_r0, %^_rd1;\n"
                                  "sub.u32 %^_r0, 63, %^_r0;\n"
                                  "mov.u64 %^_rd1, 1; shl.b64 %^_rd1, %^_rd1, %^_r0;\n"
                                  "sub.u64 %^_rd2, %^_rd1, 1;\n"
                                  "and.b64 %^_rd3, %^_rd0, %^_rd2;\n"
                                  "sub.u64 %^_rd0, %^_rd0, %^_rd3;\n";

/* A hash of the window's start picks the one launch that is printed, so no period falls in step with it. */
static const char draw_lot[] = "mul.lo.u64 %^_rd0, %^_rd0, 0x9E3779B97F4A7C15;\n"
                               "shr.u64 %^_rd4, %^_rd0, 32; xor.b64 %^_rd0, %^_rd0, %^_rd4;\n"
                               "mul.lo.u64 %^_rd0, %^_rd0, 0xBF58476D1CE4E5B9;\n"
                               "shr.u64 %^_rd4, %^_rd0, 32; xor.b64 %^_rd0, %^_rd0, %^_rd4;\n"
                               "and.b64 %^_rd0, %^_rd0, %^_rd2;\n"
                               "setp.ne.u64 %^_p, %^_rd0, %^_rd3;\n";

/* Keeps rd1 if it is from -2^31 to 2^32 - 1. */
static const char hide_wide_integer[] = "add.s64 %^_rd2, %^_rd1, 0x80000000;\n"
                                        "setp.lt.u64 %^_p, %^_rd2, 0x180000000;\n"
                                        "selp.b64 %^_rd1, %^_rd1, 0x100000000, %^_p;\n";

/* In a rule an integer would be a double's value and not its bits, which agree only for 0. */
static const char hide_double[] = "setp.eq.u64 %^_p, %^_rd1, 0;\n"
                                  "selp.b64 %^_rd1, %^_rd1, 0x100000000, %^_p;\n";

static const char call_vprintf[] = "cvta.global.u64 %^_rd1, %^_rd1;\n"
                                   "cvta.local.u64 %^_rd0, %^_rd0;\n"
                                   "{\n"
                                   ".param .b64 $^_text; st.param.b64 [$^_text+0], %^_rd1;\n"
                                   ".param .b64 $^_list; st.param.b64 [$^_list+0], %^_rd0;\n"
                                   ".param .b32 $^_result;\n"
                                   "call.uni ($^_result), vprintf, ($^_text, $^_list);\n"
                                   "}\n";

/* From sm_70 on, a thread that has made a call need not be back with its warp. The body may rely on starting
 * together, as activemask and unsynchronised reductions do. */
enum { FIRST_TARGET_TO_DRIFT = 70 };
static const char rejoin_warp[] = "bar.warp.sync 0xFFFFFFFF;\n";

static bool threads_may_drift(const Module *module) {
    for_each_item (stretch, &module->stretches)
        if (stretch->target.number < FIRST_TARGET_TO_DRIFT)
            return false;
    return true;
}

typedef struct {
    Arena *arena;
    Buffer code, format;
    uint32_t size; /* of the arguments so far */
} Builder;

static void add_code(Builder *builder, const char *code) {
    for (const char *mark; (mark = strchr(code, '^')); code = mark + 1) {
        buffer_append(builder->arena, &builder->code, (Text){code, (size_t)(mark - code)});
        buffer_append(builder->arena, &builder->code, TEXT(PROFILE_STEM));
    }
    buffer_append(builder->arena, &builder->code, text_of(code));
}

#define ADD_CODE(builder, ...) add_code(builder, arena_format((builder)->arena, __VA_ARGS__))

/* Stores r0 or rd1 through rd0. As in C, each argument has 4 or 8 bytes, and is aligned to its size. */
static void add_argument(Builder *builder, const char *format, bool is_wide) {
    uint32_t size = is_wide ? 8 : 4, offset = (builder->size + size - 1) / size * size;
    ADD_CODE(builder, "st.local.u%u [%%^_rd0+%u], %%^_%s;\n", 8 * size, offset, is_wide ? "rd1" : "r0");
    buffer_append(builder->arena, &builder->format, text_of(format));
    builder->size = offset + size;
}

static void add_size(Builder *builder, const char *name) {
    buffer_format(builder->arena, &builder->format, " .%s ", name);
    for (const char *dimension = "xyz"; *dimension; dimension++) {
        ADD_CODE(builder, "mov.u32 %%^_r0, %%%s.%c;\n", name, *dimension);
        add_argument(builder, *dimension == 'x' ? "%u" : ",%u", false);
    }
}

static void add_parameter(Builder *builder, const Module *module, const Function *kernel,
                          const ParameterUse *use) {
    const char *type = directive_spelling(use->type);
    unsigned width = directive_size(use->type);
    Operand name = parameter_read(module, kernel, use->index).name;
    buffer_format(builder->arena, &builder->format, " .param %u", use->index);
    if (use->is_field)
        buffer_format(builder->arena, &builder->format, "+%u%s", use->offset, type);
    ADD_CODE(builder, "ld.param.%c%u %%^_%s, [%.*s+%u];\n", type[1] == 's' ? 's' : 'u', width,
             width == 64 ? "rd1" : "r0", TEXT_ARG(operand_text(module, &name)), use->offset);
    if (width == 64)
        add_code(builder, use->type == DIRECTIVE_F64 ? hide_double : hide_wide_integer);
    const char *narrow = use->type == DIRECTIVE_F32 ? "=0f%08X" : type[1] == 's' ? "=%d" : "=%u";
    add_argument(builder, width == 64 ? "=%lld" : narrow, width == 64);
}

static void add_line(Builder *builder, const Module *module, const Function *kernel,
                     const ParameterUses *printed) {
    Text name = name_text(module, kernel->name);
    /* A name may start with a percent sign. */
    buffer_format(builder->arena, &builder->format, PROFILE_MARK "%d %s%.*s", PROFILE_VERSION,
                  name.data[0] == '%' ? "%" : "", TEXT_ARG(name));
    add_code(builder, "mov.u64 %^_rd0, $^_arguments;\n");
    add_argument(builder, " %llu", true);
    add_size(builder, "ntid");
    add_size(builder, "nctaid");
    for_each_item (use, printed)
        add_parameter(builder, module, kernel, use);
    buffer_append(builder->arena, &builder->format, TEXT("\n"));
}

Prologue profile_prologue(Arena *arena, const Module *module, const Function *kernel,
                          const ParameterUses *printed, Text stem) {
    Builder line = {.arena = arena}, whole = {.arena = arena};
    add_line(&line, module, kernel, printed);
    ADD_CODE(&whole, "{\n%s.local .align 8 .b8 $^_arguments[%u];\n", declarations, (line.size + 7) / 8 * 8);
    ADD_CODE(&whole, "%s@%%^_p bra $^_end;\n", only_first_thread);
    ADD_CODE(&whole, "atom.global.add.u64 %%^_rd0, [%.*scount], 1;\n%s", TEXT_ARG(stem), find_window);
    ADD_CODE(&whole, "%s@%%^_p bra $^_end;\n", draw_lot);
    buffer_append(arena, &whole.code, buffer_text(arena, &line.code));
    ADD_CODE(&whole, "mov.u64 %%^_rd1, %.*sformat;\n%s$^_end:\n%s}\n", TEXT_ARG(stem), call_vprintf,
             threads_may_drift(module) ? rejoin_warp : "");
    return (Prologue){buffer_text(arena, &whole.code), buffer_text(arena, &line.format)};
}
