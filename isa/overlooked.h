/* Words that ptxas lets pass where they mean nothing: `add.finite.s32` and `add.sat.sat.s32` both assemble.
 */
#ifndef ISA_OVERLOOKED_H
#define ISA_OVERLOOKED_H

#include "isa/decoder.h"

/* For an instruction with no form: what it is without such a word, which is put in `word`. Or NULL. */
const Instruction *instruction_without_overlooked(Arena *arena, Decoder *decoder,
                                                  const Instruction *instruction, Text *word);

/* A word that ptxas takes in place of a right one, since another instruction has it in that slot; or empty.
 */
Text instruction_borrowed_word(const Instruction *instruction);

#endif
