/* The one reader of the table. It decodes each distinct opcode of a module once. */
#ifndef ISA_DECODER_H
#define ISA_DECODER_H

#include "base/names.h"
#include "isa/index.h"
#include "isa/signature.h"

typedef struct {
    Text mnemonic; /* "mul" */
    Opcode opcode;
    const NamedRow *rows; /* all of that mnemonic, in the table's order */

    /* The rest is set only if it is an instruction that PTX has. Otherwise it may have any effect. */
    const NamedRow *form;
    const Signature *signatures;
    Effects effects;

    const NamedRow *broken; /* a ROW_NEVER that rules out what a form would take */
} Instruction;

typedef struct Decoder Decoder;

/* The names may grow meanwhile. */
Decoder *decoder_new(Arena *arena, const NameTable *names);
const Instruction *decoder_decode(Decoder *decoder, NameId opcode);
/* For a text that is no name. The result is in `arena`, and is not kept. */
const Instruction *decoder_decode_text(Decoder *decoder, Arena *arena, Text text);

/* `condition` is as in isa/opcode.h: ".lo", or ".lt|.le !.ftz". */
static inline bool instruction_has(const Instruction *instruction, const char *condition) {
    return opcode_meets(&instruction->opcode, text_of(condition));
}

/* Whether the opcode starts with that row's name. */
bool instruction_is_named(const Instruction *instruction, const NamedRow *row);

/* What it may do to the registers of an operand that is no address, counting from 0. */
Access instruction_access(const Instruction *instruction, unsigned index);
/* Of one lane of that operand, if all before it are there. TYPE_NONE for an address, or past the last. */
Type instruction_operand_type(const Instruction *instruction, unsigned index);

#endif
