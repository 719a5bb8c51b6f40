#include "isa/lanes.h"

#include <stdlib.h>

/* The first row of a rule whose condition the opcode meets gives the lanes. */
// clang-format off
static const struct {
    char rule[7];
    uint8_t lanes;
    const char *condition;
} counts[] = {
    /* A texel's coordinates, and its offset or gradient */
    {"geom",   1, ".1d"},      {"geom",   2, ".2d|.a1d"},              {"geom",   4, ""},
    {"slope",  1, ".1d|.a1d"}, {"slope",  2, ".2d|.a2d|.2dms|.a2dms"}, {"slope",  4, ""},
    /* A tensor's coordinates, and what im2col adds */
    {"dim",    5, ".5d|.tile::*"}, {"dim", 4, ".4d"}, {"dim", 3, ".3d"}, {"dim", 2, ".2d"}, {"dim", 1, ""},
    {"im2col", 2, ".im2col::w*|.4d"}, {"im2col", 3, ".5d"}, {"im2col", 1, ""},
    /* The lanes that tcgen05.mma leaves alone */
    {"ctas",   8, ".cta_group::2"}, {"ctas", 4, ""},
    /* Registers for each of .x1, .x2, ... */
    {"num",    4, ".16x256b"}, {"num", 2, ".16x128b|.m16n16"}, {"num", 1, ""},
};
// clang-format on

/* The digits after `letter` in the first word that starts with `first` and a digit. */
static unsigned number_in(const Opcode *opcode, char first, char letter) {
    for (unsigned i = 0; i < opcode->modifier_count; i++) {
        Text word = opcode_word(opcode, i);
        if (word.length < 3 || word.data[1] != first || !isdigit((unsigned char)word.data[2]))
            continue;
        unsigned number = 0;
        take_until(&word, letter);
        for (; word.length && isdigit((unsigned char)word.data[0]); word = text_after(word, 1))
            number = 10 * number + (unsigned)(word.data[0] - '0');
        return number;
    }
    return 1;
}

static Type register_type(const Opcode *opcode, Type element) {
    /* ptxas asks only for the size of these. */
    bool is_sparse = opcode_meets(opcode, TEXT(".sp|.sp::*")),
         of_group = opcode_meets(opcode, TEXT(".mma_async"));
    if ((element == TYPE_TF32 && (is_sparse || of_group)) || (element == TYPE_BF16 && is_sparse) ||
        (element == TYPE_F32 && is_sparse && !of_group))
        return TYPE_B32;
    if (element == TYPE_F16)
        return TYPE_F16X2;
    if (element == TYPE_BF16)
        return TYPE_BF16X2;
    if (type_bits(element) >= 32)
        return element;
    return opcode_meets(opcode, TEXT(".mma")) ? TYPE_U32 : TYPE_B32;
}

/* The threads share a matrix evenly: A is m by k, B is k by n, and C is m by n. */
static void read_fragment(const Opcode *opcode, char matrix, OperandSpec *spec) {
    unsigned m = number_in(opcode, 'm', 'm'), n = number_in(opcode, 'm', 'n'),
             k = number_in(opcode, 'm', 'k');
    unsigned elements = matrix == 'A' ? m * k : matrix == 'B' ? k * n : m * n;
    if (matrix == 'A' && opcode_meets(opcode, TEXT(".sp|.sp::*")))
        elements /= 2;
    unsigned threads = opcode_meets(opcode, TEXT(".mma_async")) ? 128 : 32;
    bool in_bytes = matrix != 'C' && opcode_meets(opcode, TEXT(".kind::f8f6f4|.kind::mxf8f6f4"));
    unsigned bits = in_bytes ? 8 : type_bits(spec->type);
    spec->type = (uint8_t)register_type(opcode, spec->type);
    spec->lanes = (uint16_t)(elements * bits / threads / type_bits(spec->type));
}

static unsigned count_by_rule(const Opcode *opcode, Text rule) {
    size_t i = 0;
    while (!text_is(rule, counts[i].rule) || !opcode_meets(opcode, text_of(counts[i].condition)))
        i++;
    return counts[i].lanes * (text_is(rule, "num") ? number_in(opcode, 'x', 'x') : 1);
}

void lanes_read(const Opcode *opcode, Text rule, OperandSpec *spec) {
    if (number_in(opcode, 'm', 'm') > 1 && !opcode_meets(opcode, TEXT(".sp|.sp::*")))
        spec->traits |= IS_FRAGMENT;
    if (text_equals(rule, TEXT("geom")) &&
        opcode_meets(opcode, TEXT(".a1d|.a2d|.acube|.a2dms !.trap|.clamp|.zero")))
        spec->traits |= IS_LAYERED;
    if (text_equals(rule, TEXT("v"))) {
        spec->lanes = opcode->lanes > 1 || (spec->traits & MAY_BE_BARE) ? opcode->lanes : 0;
    } else if (isdigit((unsigned char)rule.data[0])) {
        spec->lanes = (uint16_t)strtoul(rule.data, NULL, 10);
    } else if (text_equals(rule, TEXT("AB"))) {
        read_fragment(opcode, opcode_meets(opcode, TEXT(".a")) ? 'A' : 'B', spec);
    } else if (isupper((unsigned char)rule.data[0])) {
        read_fragment(opcode, rule.data[0], spec);
    } else {
        spec->lanes = (uint16_t)count_by_rule(opcode, rule);
    }
}
