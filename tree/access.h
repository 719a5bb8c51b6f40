/* What an instruction is, and what it does to its operands. */
#ifndef TREE_ACCESS_H
#define TREE_ACCESS_H

#include "isa/decoder.h"
#include "tree/tree.h"

static inline const Instruction *statement_instruction(const Module *module, const Statement *statement) {
    return decoder_decode(module->decoder, statement->name);
}

/* What may happen to each register in an operand, counting from 0 after the guard. A write need not be
 * whole: a guard may skip it, and %v.x is a part of %v. */
static inline Access statement_access(const Module *module, const Statement *statement, uint32_t index) {
    const Instruction *instruction = statement_instruction(module, statement);
    const Operand *operand = statement_operand(statement, index);
    if (!instruction->form || !operand)
        return ACCESS_READ | ACCESS_WRITE;
    if (instruction->form->row->role == ROLE_CALL)
        return !index && operand->kind == OPERAND_PARENTHESES ? ACCESS_WRITE : ACCESS_READ;
    bool is_address = operand->kind == OPERAND_ADDRESS || operand->kind == OPERAND_INDEX ||
                      operand->kind == OPERAND_SEQUENCE;
    return is_address ? ACCESS_READ : instruction_access(instruction, index);
}

#endif
