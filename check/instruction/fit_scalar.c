/* Registers, constants and names. */
#include "check/instruction/fit.h"
#include "tree/constant.h"

#include <stdlib.h>

static bool constant_fits(Type wanted, FoundKind constant) {
    if (constant == FOUND_INTEGER)
        return type_is_integer(wanted) || wanted == TYPE_PRED;
    return wanted == TYPE_F32 || wanted == TYPE_F64 ||
           wanted == (constant == FOUND_SINGLE ? TYPE_B32 : TYPE_B64);
}

bool type_fits(const OperandSpec *spec, Found found) {
    Type wanted = spec->type, type = found.type;
    if (found_is_constant(found))
        return constant_fits(wanted, found.kind);
    /* Where the opcode gives the type, ptxas counts .f16x2 among the integers. */
    bool as_integer = type == TYPE_F16X2 && !(spec->traits & HAS_OWN_TYPE);
    if (wanted == TYPE_PRED || type == TYPE_PRED)
        return wanted == type || as_integer;
    bool may_be_wider = (spec->traits & MAY_BE_WIDER) || found.may_narrow;
    if (may_be_wider ? type_bits(type) < type_bits(wanted) : type_bits(type) != type_bits(wanted))
        return false;
    if (type == wanted || type_kind(type) == TYPE_KIND_BITS || type_kind(wanted) == TYPE_KIND_BITS)
        return true;
    if (wanted >= TYPE_U16X2 && wanted <= TYPE_S8X4)
        return as_integer;
    return type_is_integer(wanted) && (type_is_integer(type) || as_integer);
}

/* A letter and then digits up to `highest`. A destination's must fall; a source has `count` of them. */
static bool selects(Text selector, char letter, unsigned count, char highest, bool falling) {
    if (selector.length < 3 || selector.data[1] != letter || (!falling && selector.length != count + 2))
        return false;
    for (size_t i = 2; i < selector.length; i++) {
        if (selector.data[i] < '0' || selector.data[i] > highest)
            return false;
        if (falling)
            highest = (char)(selector.data[i] - 1);
    }
    return true;
}

/* NULL if it is right. */
static const char *selector_fault(Found found, const OperandSpec *spec) {
    Text selector = found.selector;
    bool writes = spec->access & ACCESS_WRITE;
    if (!selector.length)
        return NULL;
    if (found.lanes)
        return "names no lane; those of a vector are .x, .y, .z and .w";
    if (spec->traits & MAY_SELECT_PART)
        return selects(selector, 'b', 1, '3', false) || selects(selector, 'h', 1, '1', false)
                   ? NULL
                   : "may select only .b0, .b1, .b2, .b3, .h0 or .h1";
    if (spec->traits & MAY_SELECT_HALVES)
        return selects(selector, 'h', 2, writes ? '1' : '3', writes) ? NULL
               : writes                                              ? "may select only .h0, .h1 or .h10"
                        : "may select only two halves from 0 to 3, as in .h32";
    if (spec->traits & MAY_SELECT_BYTES)
        return selects(selector, 'b', 4, writes ? '3' : '7', writes) ? NULL
               : writes ? "may select only bytes from 3 down to 0, as in .b310"
                        : "may select only four bytes from 0 to 7, as in .b7654";
    return "selects a part of what is no vector, which it may not here";
}

/* Any but a literal, or one with a sign, gets the benefit of the doubt. */
static bool is_fraction(const Module *module, const Operand *operand) {
    if (!operand_is_leaf(operand))
        return operand->kind != OPERAND_NEGATE || operand->value > 1;
    const char *text = operand_text(module, operand).data;
    if ((text[1] | 0x20) != 'f' && (text[1] | 0x20) != 'd') {
        text += strspn(text, "0");
        size_t whole = strspn(text, "0123456789"), digits = strspn(text, "0123456789.");
        bool is_round = strspn(text + whole, "0.") == digits - whole;
        return (text[digits] | 0x20) == 'e' || (whole ? whole == 1 && text[0] == '1' && is_round : !is_round);
    }
    uint64_t bits = strtoull(text + 2, NULL, 16);
    return bits && bits <= ((text[1] | 0x20) == 'f' ? 0x3F800000 : 0x3FF0000000000000);
}

static Misfit constant_fit(Fitter *fitter, const Operand *operand, Found found, const OperandSpec *spec) {
    uint64_t value;
    if (!(spec->takes & TAKES_CONSTANT) || !type_fits(spec, found))
        return misfit_kind(operand, spec);
    if (!spec->values.length)
        return FITS;
    fitter->needs_more_than_shape = true;
    if (spec->type == TYPE_F32)
        return is_fraction(fitter->subject.module, operand)
                   ? FITS
                   : misfit_near(operand, spec, "is no fraction above 0 and up to 1");
    bool is_known = operand_integer(fitter->subject.module, operand, &value);
    return is_known && !values_include(spec->values, (int64_t)value) ? misfit_near(operand, spec, NULL)
                                                                     : FITS;
}

Misfit index_fit(const Fitter *fitter, const Operand *element, Found array, const OperandSpec *spec) {
    if (!array.declared->is_array)
        return misfit_near(element + 1, spec, "is no array");
    if (element->value == 1)
        return FITS;
    Found index = operand_found(&fitter->subject, element + 2);
    bool is_wrong = index.declared ? index.declared->kind == DECLARED_REGISTER && index.kind &&
                                         !found_holds_address(index)
                                   : index.kind && index.kind != FOUND_INTEGER;
    return is_wrong ? misfit_near(element + 2, spec,
                                  "is no index; one is an integer, an integer register, or register+integer")
                    : FITS;
}

static Misfit variable_fit(Fitter *fitter, const Operand *operand, Found found, const OperandSpec *spec) {
    const Declared *variable = found.declared;
    Misfit misfit = found.kind == FOUND_ELEMENT ? index_fit(fitter, operand, found, spec) : FITS;
    if (misfit.at)
        return misfit;
    if (found.kind == FOUND_VARIABLE && variable->space == DIRECTIVE_PARAM &&
        variable->place == PLACE_RESULT && (spec->takes & TAKES_RESULT))
        return FITS;
    if (!(spec->takes & TAKES_VARIABLE) || !type_is_integer(spec->type))
        return misfit_kind(operand, spec);
    if (variable->space == DIRECTIVE_PARAM && variable->place == PLACE_BODY)
        return misfit_near(operand, spec, "is an argument or result of a call, which has no address");
    Directive space = spec->space ? spec->space : opcode_space(&fitter->instruction->opcode, 0);
    return space && variable->space != space ? misfit_near(operand, spec, NULL) : FITS;
}

static unsigned kinds_taking(Found found) {
    static const uint16_t takes[FOUND_OTHER + 1] = {
        [FOUND_REGISTER] = TAKES_REGISTER,
        [FOUND_SPECIAL] = TAKES_SPECIAL,
        [FOUND_SINK] = TAKES_SINK,
        [FOUND_LABEL] = TAKES_LABEL,
        [FOUND_TARGETS] = TAKES_TARGETS,
        /* ptxas takes a function's address wherever it takes a constant. */
        [FOUND_FUNCTION] = TAKES_FUNCTION | TAKES_CONSTANT,
        [FOUND_KERNEL] = TAKES_KERNEL | TAKES_CONSTANT,
        [FOUND_OFFSET] = TAKES_CONSTANT,
    };
    if (found.kind != FOUND_OPAQUE)
        return takes[found.kind];
    return found.declared->type == DIRECTIVE_TEXREF       ? TAKES_TEXTURE
           : found.declared->type == DIRECTIVE_SAMPLERREF ? TAKES_SAMPLER
                                                          : TAKES_SURFACE;
}

static Misfit name_fit(const Operand *operand, Found found, const OperandSpec *spec) {
    if (!(spec->takes & kinds_taking(found)))
        return misfit_kind(operand, spec);
    if (found.kind == FOUND_OPAQUE && spec->takes == TAKES_OPAQUE && type_bits(spec->type) != 64)
        return misfit_near(operand, spec, "has a handle of 64 bits");
    if (found.kind != FOUND_REGISTER && found.kind != FOUND_SPECIAL)
        return FITS;
    if (found.lanes || !type_fits(spec, found))
        return misfit_near(operand, spec, NULL);
    return FITS;
}

static bool may_have_sign(const Operand *operand, const OperandSpec *spec) {
    if (operand->kind == OPERAND_NOT)
        return spec->type == TYPE_PRED && spec->access == ACCESS_READ;
    return operand->kind == OPERAND_NEGATE && (spec->traits & MAY_BE_NEGATED);
}

Misfit scalar_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec) {
    if (may_have_sign(operand, spec) && operand_is_identifier(operand + 1))
        operand++;
    Found found = operand_found(&fitter->subject, operand);
    if (found.kind == FOUND_UNKNOWN)
        return FITS;
    if (found_is_constant(found))
        return constant_fit(fitter, operand, found, spec);
    const char *fault = selector_fault(found, spec);
    if (fault)
        return misfit_near(operand, spec, fault);
    bool is_placed = found.kind == FOUND_OFFSET && found.declared->kind == DECLARED_VARIABLE &&
                     (spec->takes & (TAKES_VARIABLE | TAKES_RESULT));
    if (found.kind == FOUND_VARIABLE || found.kind == FOUND_ELEMENT || is_placed)
        return variable_fit(fitter, operand, found, spec);
    return name_fit(operand, found, spec);
}
