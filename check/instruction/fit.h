/* Whether one operand is what a form asks for. The rules are those of ptxas, oddities included. */
#ifndef CHECK_INSTRUCTION_FIT_H
#define CHECK_INSTRUCTION_FIT_H

#include "check/instruction/found.h"
#include "isa/decoder.h"

/* All zeros if it fits. */
typedef struct {
    const Operand *at; /* the operand, or the part of it that is wrong */
    const OperandSpec *spec;
    const char *why; /* what a message says after that text; NULL if it is enough to say what would do */
    bool is_near;    /* it is of the right kind */
    bool is_lane;    /* `at` is one lane of what `spec` asks for */
} Misfit;

typedef struct {
    Subject subject;
    const Instruction *instruction;
    bool needs_more_than_shape;    /* a constant's value, or the kind of function, was looked at */
    const Operand *let_pass;       /* one that is wrong, but that ptxas does not notice; or NULL */
    const Operand *narrow_pointer; /* a 32-bit register that holds a generic or global address, or NULL */
} Fitter;

/* None of these tries `spec->otherwise`. Each hands what is simpler to the one before it. */
Misfit scalar_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec);
Misfit value_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec);
Misfit operand_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec);

/* Whether `element`, which is a[i], has an array and an index. */
Misfit index_fit(const Fitter *fitter, const Operand *element, Found array, const OperandSpec *spec);

/* `found` is a register or a constant. */
bool type_fits(const OperandSpec *spec, Found found);

static inline Misfit misfit_kind(const Operand *at, const OperandSpec *spec) {
    return (Misfit){.at = at, .spec = spec};
}

static inline Misfit misfit_near(const Operand *at, const OperandSpec *spec, const char *why) {
    return (Misfit){.at = at, .spec = spec, .why = why, .is_near = true};
}

#define FITS ((Misfit){0})

#endif
