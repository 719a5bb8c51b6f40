#include "rewrite/sequence.h"

#include "ir/range.h"
#include "tree/edit.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

static const Term *add_term(Sequence *sequence, Term term) {
    assert(sequence->count < MAX_SEQUENCE_TERMS);
    sequence->terms[sequence->count] = term;
    return &sequence->terms[sequence->count++];
}

const Term *term_of_leaf(Sequence *sequence, Operand leaf, unsigned bits) {
    return add_term(sequence, (Term){.operand = leaf, .bits = bits});
}

const Term *term_of_constant(Sequence *sequence, uint64_t value, unsigned bits, bool is_signed) {
    value &= all_ones(bits);
    return term_of_leaf(sequence,
                        is_signed ? make_integer(sequence->module, sign_extended(value, bits))
                                  : make_unsigned(sequence->module, value),
                        bits);
}

const Term *term_of_float(Sequence *sequence, uint64_t value, unsigned bits) {
    char text[sizeof "0d0123456789ABCDEF"];
    snprintf(text, sizeof text, bits == 32 ? "0f%08" PRIX64 : "0d%016" PRIX64, value);
    return term_of_leaf(sequence, make_leaf(OPERAND_FLOAT, module_name(sequence->module, text)), bits);
}

const Term *term_of_instruction(Sequence *sequence, const char *opcode, unsigned result_bits, const Term *a,
                                const Term *b, const Term *c) {
    char spelling[32] = "mov.pred";
    if (a->bits > 1)
        snprintf(spelling, sizeof spelling, "%s%u", opcode, a->bits);
    return add_term(
        sequence,
        (Term){.opcode = module_name(sequence->module, spelling), .bits = result_bits, .sources = {a, b, c}});
}

/* `nodes` starts with `count` nodes of the guard and the result. */
static Statement instruction_of(Module *module, const Term *term, Operand *nodes, uint32_t count,
                                Span origin) {
    for (unsigned i = 0; i < MAX_SOURCES && term->sources[i]; i++)
        nodes[count++] = term->sources[i]->operand;
    return make_statement(module, STATEMENT_INSTRUCTION, term->opcode, nodes, count, origin);
}

Statement sequence_last(Sequence *sequence, const Term *result, const Statement *old, Operand destination) {
    enum { MAX_GUARD_NODES = 2 };
    Operand nodes[MAX_GUARD_NODES + 1 + MAX_SOURCES];
    if (!result->opcode)
        result = term_of_instruction(sequence, "mov.b", result->bits, result, NULL, NULL);
    uint32_t guard_nodes = old->guarded ? operand_size(old->operands) : 0;
    assert(guard_nodes <= MAX_GUARD_NODES);
    memcpy(nodes, old->operands, guard_nodes * sizeof *nodes);
    nodes[guard_nodes] = destination;
    Statement last = instruction_of(sequence->module, result, nodes, guard_nodes + 1, old->span);
    last.guarded = old->guarded;
    return last;
}

void sequence_replace(Sequence *sequence, const Term *result, Temporaries *temporaries, StatementList *body,
                      uint32_t statement) {
    Module *module = sequence->module;
    Statement *old = &body->items[statement];
    const Term *end = result->opcode ? result : sequence->terms + sequence->count;
    for (Term *term = sequence->terms; term < end; term++) {
        if (!term->opcode)
            continue;
        Operand nodes[1 + MAX_SOURCES] = {term->operand = temporary_new(temporaries, term->bits)};
        edit_insert_before(module, body, statement, instruction_of(module, term, nodes, 1, old->span));
    }
    edit_replace_statement(body, old, sequence_last(sequence, result, old, *statement_operand(old, 0)));
}
