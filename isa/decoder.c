#include "isa/decoder.h"

struct Decoder {
    Arena *arena;
    const NameTable *names;
    VECTOR(const Instruction *) decoded; /* by NameId */
    TableIndex *index;                   /* once an opcode is decoded */
};

Decoder *decoder_new(Arena *arena, const NameTable *names) {
    Decoder *decoder = ARENA_NEW(arena, Decoder);
    decoder->arena = arena;
    decoder->names = names;
    return decoder;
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
    Text rest = text;
    instruction->mnemonic = take_until(&rest, '.');
    instruction->effects = EFFECT_ALL;
    if (!decoder->index)
        decoder->index = table_index_new(decoder->arena);
    instruction->rows = table_index_rows(decoder->index, instruction->mnemonic);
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
