#include "isa/overlooked.h"

static const char twice[] = ".sat .satfinite .cc .sync .uni .shiftamt .NaN .approx .relu";

typedef struct {
    const char *words;
    const char *on;   /* names, or "" for all */
    const char *when; /* a condition */
} Oversight;

// clang-format off
static const Oversight stray[] = {
    {".finite .infinite .number .notanumber .normal .subnormal", "", ""},
    {".global_address .rank .box_dim .global_dim .global_stride .element_stride .elemtype "
     ".interleave_layout .swizzle_mode .swizzle_atomicity .fill_mode", "", "!.replace"},
    {".acc::f16 .acc::f32",          "", "!.ld_reduce"},
    {".b8x16 .b6x16_p32 .b4x16_p64", "", ""},
    {".pred .texref .samplerref .surfref", "add sub mul fma rcp sqrt rsqrt sin cos lg2 ex2 tanh abs neg min "
     "max set setp cvt atom red multimem cp fabric wmma mma wgmma", ""},
    {".b1 .u2 .s2 .u4 .s4 .bf16 .bf16x2 .tf32", "mma movmatrix", ""},
    {".b1 .u2 .s2 .u4 .s4 .bf16 .bf16x2 .tf32", "wmma.load.c wmma.store.d", ".m8n8k32|.m8n8k128 .s32"},
    {".and .or .xor",                "mma", ".s4|.u4"},
    {".kind::f16 .kind::tf32 .kind::i8 .kind::mxf8f6f4 .kind::mxf4 .kind::mxf4nvf4", "mma",
     ".e4m3|.e5m2 !.block_scale"},
    {".row .col",                    "ldmatrix stmatrix movmatrix wgmma tcgen05", ""},
    {".v2 .v4",                      "mma wgmma", ""},
    {".v2 .v4 .v8",                  "wmma", ""},
    {".b128",                        "cp multimem", ""},
    {".any",                         "bar", ""},
    {".cta .cluster .gpu .sys",      "mbarrier.check_layout", ""},
    {".uni",                         "tex tld4", ""},
    {".sync_restrict::shared::cta .sync_restrict::shared::cluster", "fence", ""},
    {".global .shared .shared::cta .shared::cluster", "fence.proxy", ".tensormap::generic|.async::generic"},
};

static const Oversight borrowed[] = {
    {".4d .5d",                   "tex suld sust sured", "!.1d|.2d|.3d|.a1d|.a2d|.cube|.acube|.2dms|.a2dms"},
    {".x8 .x16 .x32 .x64 .x128", "ldmatrix stmatrix",   "!.x1|.x2|.x4"},
};

/* The instructions to which stray words belong. */
static const Oversight owned[] = {
    {".finite .infinite .number .notanumber .normal .subnormal", "testp", ""},
    {".b8x16 .b6x16_p32 .b4x16_p64", "ldmatrix", ""},
};
// clang-format on

static bool is_listed(Text word, const char *list) {
    for (Text rest = text_of(list); rest.length;)
        if (text_equals(take_until(&rest, ' '), word))
            return true;
    return false;
}

static bool has_name(const Opcode *opcode, const char *names) {
    for (Text rest = text_of(names); rest.length;) {
        Text text = opcode->text;
        if (text_take(&text, take_until(&rest, ' ')) && (!text.length || text.data[0] == '.'))
            return true;
    }
    return false;
}

static bool is_among(const Oversight *rows, size_t count, const Opcode *opcode, Text word) {
    for (const Oversight *row = rows; row < rows + count; row++)
        if (is_listed(word, row->words) && (!*row->on || has_name(opcode, row->on)) &&
            opcode_meets(opcode, text_of(row->when)))
            return true;
    return false;
}

Text instruction_borrowed_word(const Instruction *instruction) {
    const Opcode *opcode = &instruction->opcode;
    for (unsigned i = 0; i < opcode->modifier_count; i++)
        if (is_among(borrowed, COUNT_OF(borrowed), opcode, opcode_word(opcode, i)))
            return opcode_word(opcode, i);
    return (Text){0};
}

static bool is_overlooked(const Instruction *instruction, unsigned index) {
    const Opcode *opcode = &instruction->opcode;
    Text word = opcode_word(opcode, index);
    for (unsigned earlier = 0; earlier < index; earlier++)
        if (text_equals(opcode_word(opcode, earlier), word) && is_listed(word, twice))
            return true;
    return is_among(stray, COUNT_OF(stray), opcode, word) && !is_among(owned, COUNT_OF(owned), opcode, word);
}

static const Instruction *decode_without(Arena *arena, Decoder *decoder, const Instruction *instruction,
                                         WordSet dropped) {
    Buffer text = {0};
    buffer_append(arena, &text, instruction->mnemonic);
    opcode_append_words(arena, &text, &instruction->opcode,
                        opcode_words_after(&instruction->opcode, 0) & ~dropped, "");
    const Instruction *rest = decoder_decode_text(decoder, arena, buffer_text(arena, &text));
    return rest->form ? rest : NULL;
}

/* A form may need one of these words and not another, so each is dropped alone before all are. */
const Instruction *instruction_without_overlooked(Arena *arena, Decoder *decoder,
                                                  const Instruction *instruction, Text *word) {
    const Opcode *opcode = &instruction->opcode;
    WordSet all = 0;
    for (unsigned i = opcode->modifier_count + opcode->type_count; i--;) {
        if (!is_overlooked(instruction, i))
            continue;
        all |= 1U << i;
        *word = opcode_word(opcode, i);
        const Instruction *rest = decode_without(arena, decoder, instruction, 1U << i);
        if (rest && opcode->words[i].start >= rest->form->name.length)
            return rest;
    }
    return all & (all - 1) ? decode_without(arena, decoder, instruction, all) : NULL;
}
