#include "ir/floats.h"
#include "ir/loops.h"
#include "ir/values.h"
#include "tests/unit/support.h"

static uint64_t draw(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % limit;
}

static Function *kernel_of(const char *parameters, const char *body, Analyser *analyser) {
    Module *module =
        test_parse(arena_format(test_arena(), TEST_HEADER ".entry k(%s) { %s }", parameters, body));
    *analyser = analyser_new(test_arena(), module);
    return module->functions.items[0];
}

static Operation operation_named(const char *opcode) {
    Analyser analyser;
    Function *kernel = kernel_of("", arena_format(test_arena(), "%s a;", opcode), &analyser);
    return analyser_operation(&analyser, &kernel->body.items[1]);
}

/* Its ends are near where a signed or an unsigned number wraps, more often than not. */
static Range draw_range(uint64_t *state, unsigned bits) {
    static const uint64_t lengths[] = {1, 3, 40, 1000};
    uint64_t starts[] = {0, all_ones(bits - 1) - 20, all_ones(bits) - 40, draw(state, INT32_MAX)};
    uint64_t low = (starts[draw(state, COUNT_OF(starts))] + draw(state, 40)) & all_ones(bits);
    uint64_t extra = draw(state, lengths[draw(state, COUNT_OF(lengths))]);
    return (Range){low, extra > all_ones(bits) - low ? all_ones(bits) : low + extra};
}

Test(ranges, hold_every_result_of_their_members) {
    static const char *const opcodes[] = {
        "add.s16",     "add.sat.s32", "sub.u64",        "neg.s32",     "abs.s16",        "mul.lo.s32",
        "mul.hi.u64",  "mul.hi.s16",  "mul.wide.s32",   "mad.lo.u32",  "mad.wide.u16",   "mul24.lo.s32",
        "div.s32",     "div.u16",     "rem.s64",        "rem.u32",     "min.s32",        "max.u16",
        "and.b32",     "and.b64",     "or.b16",         "xor.b32",     "not.b64",        "cnot.b32",
        "shl.b32",     "shr.s32",     "shr.u64",        "bfe.s32",     "bfe.u64",        "selp.b32",
        "setp.lt.s32", "setp.hs.u16", "setp.ne.or.b64", "cvt.s64.s16", "cvt.sat.u8.s32", "slct.b64.s32"};
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        Operation operation = operation_named(opcodes[i]);
        cr_assert(operation_is_computed(operation), "%s", opcodes[i]);
        unsigned wrong = 0, exact = 0;
        for (unsigned trial = 0; trial < 3000; trial++) {
            Range ranges[MAX_SOURCES] = {0}, members[MAX_SOURCES] = {0};
            for (unsigned source = 0; source < operation.source_count; source++) {
                Range range = ranges[source] = draw_range(&state, operation_source_bits(operation, source));
                members[source] = range_of(range.low + draw(&state, range.high - range.low + 1));
            }
            Range whole = range_compute(operation, ranges, operation.result_bits);
            Range one = range_compute(operation, members, operation.result_bits);
            exact += range_is_constant(one);
            wrong += range_is_constant(one) && (one.low < whole.low || one.low > whole.high);
        }
        cr_expect(!wrong && exact > 50, "%s: %u wrong of %u", opcodes[i], wrong, exact);
    }
}

static void expect_range(const char *opcode, Range a, Range b, Range expected) {
    Operation operation = operation_named(opcode);
    Range range = range_compute(operation, (Range[MAX_SOURCES]){a, b}, operation.result_bits);
    cr_expect(range_equals(range, expected), "%s gives %lu to %lu", opcode, range.low, range.high);
}

Test(ranges, are_tight) {
    expect_range("mul.wide.u32", (Range){0, 1023}, range_of(4), (Range){0, 4092});
    expect_range("add.u16", (Range){65530, 65535}, range_of(6), (Range){0, 5});
    expect_range("add.u16", (Range){65530, 65535}, range_of(3), range_full(16));
    expect_range("div.s32", (Range){14, 30}, range_of((uint32_t)-7), (Range){(uint32_t)-4, (uint32_t)-2});
    expect_range("div.u32", range_of(5), (Range){0, 1}, range_full(32));
    expect_range("rem.u32", range_full(32), range_of(12), (Range){0, 11});
    expect_range("and.b32", (Range){300, 600}, range_of(0xFFFFFF00), (Range){256, 512});
    expect_range("setp.lt.s32", (Range){0, 95}, range_of(96), range_of(1));
}

Test(floats, are_worked_out_only_where_exact) {
    uint64_t bits;
    cr_expect(float_convert_exactly(operation_named("cvt.rn.f32.s32"), (uint32_t)-6, &bits) &&
              bits == 0xC0C00000);
    cr_expect(float_convert_exactly(operation_named("cvt.f64.f32"), 0x3E800000, &bits) &&
              bits == 0x3FD0000000000000);
    cr_expect_not(float_convert_exactly(operation_named("cvt.rn.f32.u32"), (1 << 24) + 1, &bits));
    cr_expect_not(float_convert_exactly(operation_named("cvt.ftz.f64.f32"), 1, &bits));
    cr_expect(float_exact_reciprocal(0x7E800000, 32, &bits) && bits == 0x00800000);
    static const uint64_t refused[] = {0, 0x00400000, 0x7F000000, 0x7F800000, 0x7FC00000, 0x40400000};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_expect_not(float_exact_reciprocal(refused[i], 32, &bits), "%lx", refused[i]);
}

enum { LABELS = 12 };

static ControlFlow draw_flow(uint64_t *state) {
    Buffer body = {0};
    for (unsigned i = 0; i < LABELS; i++)
        buffer_format(test_arena(), &body, "L%u: %s bra L%u; ", i, draw(state, 5) ? "@p" : "",
                      (unsigned)draw(state, LABELS));
    Analyser analyser;
    Function *kernel = kernel_of("", buffer_text(test_arena(), &body).data, &analyser);
    return control_flow_build(test_arena(), analyser.module, analyser.walker, kernel);
}

/* The blocks that paths from `block` reach without entering one that is `seen`. */
static uint32_t reached(const Block *block, uint32_t seen) {
    if (seen >> block->index & 1)
        return seen;
    seen |= 1U << block->index;
    for_each_edge_out (edge, block)
        seen = reached(edge->to, seen);
    return seen;
}

Test(dominators, are_the_blocks_on_every_path) {
    for (uint64_t seed = 0, state = 1; seed < 200; seed++) {
        ControlFlow flow = draw_flow(&state);
        const Dominator *tree = dominators_find(test_arena(), &flow);
        uint32_t live = reached(flow.blocks, 0), wrong = 0;
        for (uint32_t a = 0; a < flow.block_count; a++) {
            uint32_t cut_off = live >> a & 1 ? (live & ~reached(flow.blocks, 1U << a)) | 1U << a : 0;
            for (uint32_t b = 0; b < flow.block_count; b++)
                wrong += dominates(tree + a, tree + b) != (cut_off >> b & 1);
        }
        cr_assert_eq(wrong, 0, "flow %lu", seed);
    }
}

/* By definition: the header dominates it, and it can come back there without leaving what the header
 * dominates. */
static bool is_in_loop(const ControlFlow *flow, const Dominator *tree, uint32_t header, uint32_t block) {
    uint32_t outside = 0, ahead = 0;
    for (uint32_t i = 0; i < flow->block_count; i++)
        outside |= (uint32_t)!dominates(tree + header, tree + i) << i;
    for_each_edge_out (edge, &flow->blocks[block])
        ahead |= reached(edge->to, outside) & ~outside;
    return !(outside >> block & 1) && ahead >> header & 1;
}

Test(loops, hold_the_blocks_that_come_back_to_their_header) {
    unsigned nested = 0;
    for (uint64_t seed = 0, state = 2; seed < 200; seed++) {
        ControlFlow flow = draw_flow(&state);
        const Dominator *tree = dominators_find(test_arena(), &flow);
        Loop **loop_of = loops_find(test_arena(), &flow, tree);
        unsigned wrong = 0;
        for (uint32_t header = 0; header < flow.block_count; header++) {
            const Loop *loop = loop_of[header];
            bool is_header = loop && loop->header->index == header;
            nested += is_header && loop->parent;
            for (uint32_t block = 0; block < flow.block_count; block++)
                wrong +=
                    (is_header && loop_holds(loop, loop_of[block])) != is_in_loop(&flow, tree, header, block);
        }
        cr_assert_eq(wrong, 0, "flow %lu", seed);
    }
    cr_expect_gt(nested, 50);
}

/* What the last instruction gives. */
static Range last_result(const char *body, const char *special, int component, Range range) {
    Analyser analyser;
    const char *whole = arena_format(test_arena(), ".reg .b32 a, b; .reg .b64 d; .reg .pred p; %s", body);
    Function *kernel = kernel_of(".param .align 8 .b8 s[16]", whole, &analyser);
    Facts facts = {0};
    facts_set_special(test_arena(), &facts,
                      (SpecialFact){module_name(analyser.module, special), component, range});
    VECTOR_PUSH(test_arena(), &facts.bytes, (BytesFact){0, 4, 2, 0x2211});
    VECTOR_PUSH(test_arena(), &facts.bytes, (BytesFact){0, 6, 4, 0x66554433});
    const ValueGraph *graph =
        values_analyse(&analyser, kernel, (Premises){&facts, .follows_arguments = true});
    Range last = {1, 0};
    for_each_item (value, &graph->values)
        if (value->part == PART_RESULT)
            last = value->range;
    return last;
}

Test(values, follow_from_a_fact_about_any_special_register) {
    Range range = last_result("mov.u32 a, %laneid; shl.b32 a, a, 2;", "%laneid", -1, (Range){0, 31});
    cr_expect(range_equals(range, (Range){0, 124}));
    range = last_result("mov.u32 a, %nclusterid.y; mov.u32 b, 1; setp.eq.u32 p, a, 3; @p bra over;"
                        "mov.u32 b, 2; over: add.u32 a, a, b;",
                        "%nclusterid", 1, range_of(3));
    cr_expect(range_equals(range, range_of(4)));
}

Test(values, follow_from_facts_about_the_bytes_of_a_parameter) {
    static const struct {
        const char *body;
        Range expected;
    } cases[] = {
        {"ld.param.u32 a, [s+4];", {0x44332211, 0x44332211}},
        {"ld.param.u32 a, [s+8];", {0, UINT32_MAX}},
        {"ld.param.u32 a, [s+8]; and.b32 a, a, 0x7F00;", {0x6600, 0x6600}},
        {"ld.param.u64 d, [s]; shr.u64 d, d, 40; cvt.u32.u64 a, d;", {0x443322, 0x443322}},
        {"mov.u64 d, s; again: ld.param.u16 a, [d+4]; @p bra again;", {0x2211, 0x2211}},
        {"mov.u64 d, s; again: add.u64 d, d, 2; ld.param.u16 a, [d+2]; @p bra again;", {0, UINT16_MAX}},
        {"{ .param .align 8 .b8 s[16]; ld.param.u16 a, [s+4]; }", {0, UINT16_MAX}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(range_equals(last_result(cases[i].body, "%tid", 0, range_of(0)), cases[i].expected), "%s",
                  cases[i].body);
}
