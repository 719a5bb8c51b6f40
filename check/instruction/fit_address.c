/* Addresses, and the pairs of d|p. */
#include "check/instruction/fit.h"

/* NULL if the instruction may name that parameter. */
static const char *parameter_fault(const Fitter *fitter, const Declared *parameter) {
    const Instruction *instruction = fitter->instruction;
    bool stores = instruction->effects & EFFECT_WRITES_MEMORY;
    bool of_kernel = parameter->place == PLACE_KERNEL_PARAMETER;
    if (stores && (of_kernel || parameter->place == PLACE_PARAMETER))
        return "is an input parameter, which cannot be written";
    if (!stores && parameter->place == PLACE_RESULT)
        return "is a result of this function, which cannot be read";
    if (parameter->place == PLACE_BODY && fitter->subject.resolved->statement->guarded)
        return "is an argument or result of a call, which no guard may skip";
    if (instruction_has(instruction, of_kernel ? ".param::func" : ".param::entry"))
        return of_kernel ? "is a kernel's parameter, which is in .param::entry" : "is in .param::func";
    return NULL;
}

static Misfit space_fit(const Fitter *fitter, const Operand *name, const Declared *variable,
                        const OperandSpec *spec) {
    bool is_generic = variable->space != DIRECTIVE_PARAM && variable->space != DIRECTIVE_CONST;
    if (spec->space ? variable->space != spec->space : !is_generic)
        return misfit_near(name, spec, NULL);
    const char *fault = variable->space == DIRECTIVE_PARAM ? parameter_fault(fitter, variable) : NULL;
    return fault ? misfit_near(name, spec, fault) : FITS;
}

static Misfit pointer_fit(Fitter *fitter, const Operand *name, Found found, const OperandSpec *spec) {
    if ((spec->traits & IN_TENSOR_MEMORY) && found.type == TYPE_F16X2)
        found.type = TYPE_B32;
    if (!found_holds_address(found) ||
        (name->value && name_suffix(fitter->subject.module, name->value).length))
        return misfit_near(name, spec, "cannot hold an address, which takes a whole integer register");
    if ((spec->traits & IN_TENSOR_MEMORY) && type_bits(found.type) != 32)
        return misfit_near(name, spec, NULL);
    if ((spec->traits & IS_POINTER) && (!spec->space || spec->space == DIRECTIVE_GLOBAL) &&
        type_bits(found.type) == 32)
        fitter->narrow_pointer = name;
    if (!instruction_has(fitter->instruction, ".param::func"))
        return FITS;
    fitter->needs_more_than_shape = true;
    return fitter->subject.resolved->function->kind == FUNCTION_KERNEL
               ? misfit_near(name, spec,
                             "is no parameter, which is all that .param::func can name in a kernel")
               : FITS;
}

/* `inside` is a, a+4 or 4. */
static Misfit location_fit(Fitter *fitter, const Operand *inside, const OperandSpec *spec) {
    Found found = operand_found(&fitter->subject, inside);
    if (found.kind == FOUND_OFFSET) {
        while (!operand_is_leaf(inside))
            inside++;
        found = operand_found(&fitter->subject, inside);
    }
    switch (found.kind) {
    case FOUND_UNKNOWN:
        return FITS;
    case FOUND_INTEGER:
        return spec->space == DIRECTIVE_LOCAL
                   ? FITS
                   : misfit_near(inside, spec, "is a constant address, which only .local has");
    case FOUND_REGISTER:
    case FOUND_SPECIAL:
        return pointer_fit(fitter, inside, found, spec);
    case FOUND_VARIABLE:
        return spec->traits & IN_TENSOR_MEMORY ? misfit_near(inside, spec, NULL)
                                               : space_fit(fitter, inside, found.declared, spec);
    case FOUND_OTHER:
        return misfit_near(inside, spec, "is no address; one is [name] or [name+constant], as in [%rd1+-4]");
    default:
        return misfit_near(inside, spec, NULL);
    }
}

static Misfit element_fit(Fitter *fitter, const Operand *element, Found array, const OperandSpec *spec) {
    Misfit misfit = index_fit(fitter, element, array, spec);
    return misfit.at ? misfit : space_fit(fitter, element + 1, array.declared, spec);
}

/* What ptxas fails to notice where the table says `loose`. */
static bool is_overlooked(Found found, const OperandSpec *spec) {
    if (spec->takes & TAKES_ADDRESS)
        return found_is_constant(found) || found.kind == FOUND_REGISTER || found.kind == FOUND_OPAQUE ||
               (found.kind == FOUND_VARIABLE && found.declared->space == DIRECTIVE_SHARED);
    if (spec->takes & TAKES_SAMPLER)
        return found.kind == FOUND_OPAQUE && found.declared->type != DIRECTIVE_SAMPLERREF;
    if (spec->traits & IN_BRACKETS)
        return found.kind == FOUND_OPAQUE || (found.kind == FOUND_REGISTER && !type_is_integer(found.type));
    if (spec->lanes)
        return found.lanes && found.lanes < spec->lanes;
    return found.lanes || found.type == TYPE_PRED;
}

static bool let_pass(Fitter *fitter, const Operand *operand, const OperandSpec *spec) {
    if (!(spec->traits & IS_LOOSE) ||
        !is_overlooked(operand_found(&fitter->subject, operand + (operand->kind == OPERAND_NOT)), spec))
        return false;
    fitter->let_pass = operand;
    return true;
}

static Misfit parts_fit(Fitter *fitter, const Operand *address, const OperandSpec *spec) {
    unsigned wanted = 0;
    for (const OperandSpec *part = spec->parts; part; part = part->next)
        wanted++;
    if (count_children(address) != wanted)
        return misfit_kind(address, spec);
    const Operand *child = address + 1;
    for (const OperandSpec *part = spec->parts; part; part = part->next, child = operand_next(child)) {
        Misfit misfit = let_pass(fitter, child, part) ? FITS : value_fit(fitter, child, part);
        if (misfit.at) {
            misfit.is_near |= part != spec->parts;
            return misfit.is_near ? misfit : misfit_kind(address, spec);
        }
    }
    return FITS;
}

static Misfit address_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec) {
    Found found = operand_found(&fitter->subject, operand);
    if (found.kind == FOUND_UNKNOWN && !operand_is_identifier(operand))
        return FITS;
    if (found.kind == FOUND_ADDRESS && (spec->takes & TAKES_ANYTHING))
        return FITS;
    if (found.kind == FOUND_ELEMENT && !spec->parts)
        return element_fit(fitter, operand, found, spec);
    if (found.kind != FOUND_ADDRESS)
        return misfit_kind(operand, spec);
    if (operand->kind == OPERAND_SEQUENCE) {
        const Operand *word = operand_next(++operand);
        if (!(spec->traits & MAY_BE_UNIFIED) ||
            !text_is(operand_text(fitter->subject.module, word), ".unified"))
            return misfit_near(word, spec, "cannot follow this address");
    }
    if (spec->parts)
        return parts_fit(fitter, operand, spec);
    return count_children(operand) == 1 ? location_fit(fitter, operand + 1, spec)
                                        : misfit_kind(operand, spec);
}

static Misfit pair_fit(Fitter *fitter, const Operand *pair, const OperandSpec *spec) {
    static const OperandSpec predicates[] = {
        {.takes = TAKES_REGISTER | TAKES_SINK,
         .traits = HAS_OWN_TYPE,
         .type = TYPE_PRED,
         .access = ACCESS_WRITE},
        {.takes = TAKES_REGISTER, .traits = HAS_OWN_TYPE, .type = TYPE_PRED, .access = ACCESS_WRITE},
    };
    if (operand_found(&fitter->subject, pair).kind != FOUND_PAIR)
        return misfit_kind(pair, spec);
    Misfit misfit = value_fit(fitter, pair + 1, spec);
    if (!misfit.at)
        misfit =
            scalar_fit(fitter, operand_next(pair + 1), &predicates[(spec->traits & NEEDS_PREDICATE) != 0]);
    misfit.is_near = misfit.at;
    return misfit;
}

Misfit operand_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec) {
    if (let_pass(fitter, operand, spec))
        return FITS;
    if (spec->takes & TAKES_ADDRESS)
        return address_fit(fitter, operand, spec);
    if (spec->takes & TAKES_ANYTHING)
        return FITS;
    return spec->second.length ? pair_fit(fitter, operand, spec) : value_fit(fitter, operand, spec);
}
