/* A few instructions that take the place of one. All but the last write temporaries and have no guard,
 * so the old result may be among the sources. */
#ifndef REWRITE_SEQUENCE_H
#define REWRITE_SEQUENCE_H

#include "ir/operation.h"
#include "rewrite/temporaries.h"

enum { MAX_SEQUENCE_TERMS = 24 };

/* An operand, or the result of an instruction. */
typedef struct Term {
    Operand operand;
    NameId opcode; /* NO_NAME for an operand */
    unsigned bits;
    const struct Term *sources[MAX_SOURCES];
} Term;

/* Set `module`, and leave the rest zero. */
typedef struct {
    Module *module;
    Term terms[MAX_SEQUENCE_TERMS];
    unsigned count;
} Sequence;

const Term *term_of_leaf(Sequence *sequence, Operand leaf, unsigned bits);
/* The low `bits` of the value. */
const Term *term_of_constant(Sequence *sequence, uint64_t value, unsigned bits, bool is_signed);
/* From its bits. It is no NaN, which ptxas might not keep as it is. */
const Term *term_of_float(Sequence *sequence, uint64_t value, unsigned bits);
/* `opcode` lacks the width of its first source, which follows it: "shr.u". Sources may be NULL. */
const Term *term_of_instruction(Sequence *sequence, const char *opcode, unsigned result_bits, const Term *a,
                                const Term *b, const Term *c);

/* The instruction that puts `result` in `destination`, under the guard of `old`. */
Statement sequence_last(Sequence *sequence, const Term *result, const Statement *old, Operand destination);
/* `result` is an operand or the last instruction. It goes where the statement's own result went. */
void sequence_replace(Sequence *sequence, const Term *result, Temporaries *temporaries, StatementList *body,
                      uint32_t statement);

#endif
