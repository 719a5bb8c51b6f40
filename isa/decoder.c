#include "isa/decoder.h"

typedef struct {
    NamedRow *first, *last;
} RowList;

struct Decoder {
    Arena *arena;
    const NameTable *names;
    VECTOR(const Instruction *) decoded; /* by NameId */
    NameTable mnemonics;
    VECTOR(RowList) rows; /* of mnemonic `id` at [id - 1] */
};

Decoder *decoder_new(Arena *arena, const NameTable *names) {
    Decoder *decoder = ARENA_NEW(arena, Decoder);
    decoder->arena = arena;
    decoder->names = names;
    return decoder;
}

static Text mnemonic_of(Text opcode) {
    return take_until(&opcode, '.');
}

static void index_row(Decoder *decoder, const Row *row, Text name) {
    NameId mnemonic = names_intern(decoder->arena, &decoder->mnemonics, mnemonic_of(name));
    if (mnemonic > decoder->rows.count)
        VECTOR_PUSH(decoder->arena, &decoder->rows, (RowList){0});
    RowList *list = &decoder->rows.items[mnemonic - 1];
    NamedRow *named = arena_alloc(decoder->arena, sizeof *named);
    *named = (NamedRow){row, name, NULL};
    *(list->last ? &list->last->next : &list->first) = named;
    list->last = named;
}

static void index_table(Decoder *decoder) {
    if (decoder->rows.count)
        return;
    for (size_t i = 0; table_family(i); i++)
        for_each_item (row, table_family(i))
            for (Text names = text_of(row->names); names.length;)
                index_row(decoder, row, take_until(&names, ' '));
}

Text decoder_mnemonic(Decoder *decoder, size_t index) {
    index_table(decoder);
    return index < decoder->rows.count ? names_text(&decoder->mnemonics, (NameId)index + 1) : (Text){0};
}

bool instruction_is_named(const Instruction *instruction, const NamedRow *row) {
    Text text = instruction->opcode.text;
    return text_take(&text, row->name) && (!text.length || text.data[0] == '.');
}

static const NamedRow *find_form(const Instruction *instruction) {
    for (const NamedRow *named = instruction->rows; named; named = named->next) {
        const Row *row = named->row;
        if (row->kind != ROW_FORM || !instruction_is_named(instruction, named) ||
            !opcode_fits_types(&instruction->opcode, row->types))
            continue;
        SlotFit fit = opcode_fit_slots(&instruction->opcode, named->name.length, row->modifiers);
        if (!fit.left && !fit.missing)
            return named;
    }
    return NULL;
}

static const NamedRow *find_broken(const Instruction *instruction) {
    for (const NamedRow *named = instruction->rows; named; named = named->next)
        if (named->row->kind == ROW_NEVER && instruction_is_named(instruction, named) &&
            instruction_has(instruction, named->row->modifiers))
            return named;
    return NULL;
}

const Instruction *decoder_decode_text(Decoder *decoder, Arena *arena, Text text) {
    Instruction *instruction = ARENA_NEW(arena, Instruction);
    instruction->mnemonic = mnemonic_of(text);
    instruction->effects = EFFECT_ALL;
    index_table(decoder);
    NameId mnemonic = names_find(&decoder->mnemonics, instruction->mnemonic);
    instruction->rows = mnemonic ? decoder->rows.items[mnemonic - 1].first : NULL;
    const NamedRow *form = opcode_read(text, &instruction->opcode) ? find_form(instruction) : NULL;
    instruction->broken = form ? find_broken(instruction) : NULL;
    if (!form || instruction->broken)
        return instruction;
    instruction->form = form;
    instruction->signatures = signatures_read(arena, &instruction->opcode, form->row->operands);
    instruction->effects = form->row->effects;
    return instruction;
}

const Instruction *decoder_decode(Decoder *decoder, NameId opcode) {
    while (decoder->decoded.count <= opcode)
        VECTOR_PUSH(decoder->arena, &decoder->decoded, NULL);
    if (!decoder->decoded.items[opcode])
        decoder->decoded.items[opcode] =
            decoder_decode_text(decoder, decoder->arena, names_text(decoder->names, opcode));
    return decoder->decoded.items[opcode];
}

static const OperandSpec *spec_at(const Signature *signature, unsigned index) {
    const OperandSpec *spec = signature->first;
    for (; spec && index; index--)
        spec = spec->next;
    return spec;
}

Access instruction_access(const Instruction *instruction, unsigned index) {
    Access access = 0;
    for (const Signature *signature = instruction->signatures; signature; signature = signature->otherwise)
        for (const OperandSpec *spec = spec_at(signature, index); spec; spec = spec->otherwise)
            access |= spec->takes & TAKES_ADDRESS ? 0 : spec->access;
    return access ? access : ACCESS_READ | ACCESS_WRITE;
}

Type instruction_operand_type(const Instruction *instruction, unsigned index) {
    const OperandSpec *spec = instruction->form ? spec_at(instruction->signatures, index) : NULL;
    return spec ? spec->type : TYPE_NONE;
}
