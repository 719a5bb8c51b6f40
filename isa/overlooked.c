#include "isa/overlooked.h"

static const char twice[] = ".sat .satfinite .cc .sync .uni .shiftamt .NaN .approx .relu";

// clang-format off
static const struct {
    const char *words, *on, *not_on; /* `on` lists names, or is NULL for all; `not_on` is a name, or NULL */
} stray[] = {
    {".finite .infinite .number .notanumber .normal .subnormal", NULL, "testp"},
    {".global_address .rank .box_dim .global_dim .global_stride .element_stride .elemtype "
     ".interleave_layout .swizzle_mode .swizzle_atomicity .fill_mode", NULL, "tensormap.replace"},
    {".acc::f16 .acc::f32",            NULL, "multimem.ld_reduce"},
    {".b8x16 .b6x16_p32 .b4x16_p64",   NULL, "ldmatrix"},
    {".pred .texref .samplerref .surfref",
     "add sub mul fma rcp sqrt rsqrt sin cos lg2 ex2 tanh abs neg min max set setp cvt atom red multimem cp fabric wmma mma wgmma", NULL},
    {".b1 .u2 .s2 .u4 .s4 .bf16 .bf16x2 .tf32", "mma movmatrix", NULL},
    {".row .col",                      "ldmatrix stmatrix movmatrix wgmma tcgen05", NULL},
    {".v2 .v4",                        "wmma mma wgmma", NULL},
    {".b128",                          "cp multimem", NULL},
    {".any",                           "bar", NULL},
    {".cta .cluster .gpu .sys",        "mbarrier.check_layout", NULL},
    {".uni",                           "tex tld4", NULL},
    {".sync_restrict::shared::cta .sync_restrict::shared::cluster", "fence", NULL},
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

static bool is_overlooked(const Instruction *instruction, unsigned index) {
    const Opcode *opcode = &instruction->opcode;
    Text word = opcode_word(opcode, index);
    for (unsigned earlier = 0; earlier < index; earlier++)
        if (text_equals(opcode_word(opcode, earlier), word) && is_listed(word, twice))
            return true;
    for (size_t i = 0; i < COUNT_OF(stray); i++)
        if (is_listed(word, stray[i].words))
            return (!stray[i].on || has_name(opcode, stray[i].on)) &&
                   !(stray[i].not_on && has_name(opcode, stray[i].not_on));
    return false;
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
