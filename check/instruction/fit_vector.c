/* Vectors. ptxas gives one a type from all its lanes, and then judges that type. */
#include "check/instruction/fit.h"

typedef struct {
    Found whole;            /* of the lanes together: a register of some type, or a constant */
    const Operand *telling; /* the lane that says most of that */
    bool has_bits, has_integer, has_float, has_unknown;
} Lanes;

/* A predicate in a vector counts as 32 bits. */
static unsigned lane_bits(Type type) {
    return type == TYPE_PRED ? 32 : type_bits(type);
}

static bool is_data(Found found) {
    return found.kind == FOUND_REGISTER || found.kind == FOUND_SPECIAL ||
           (found.kind == FOUND_VARIABLE && !found.declared->is_array);
}

static void note_kind(Lanes *lanes, Found found) {
    TypeKind kind = !found_is_constant(found)     ? type_kind(found.type)
                    : found.kind == FOUND_INTEGER ? TYPE_KIND_SIGNED
                                                  : TYPE_KIND_FLOAT;
    lanes->has_bits |= kind == TYPE_KIND_BITS;
    lanes->has_float |= kind == TYPE_KIND_FLOAT;
    lanes->has_integer |= kind == TYPE_KIND_SIGNED || kind == TYPE_KIND_UNSIGNED;
}

static Misfit add_lane(const Fitter *fitter, Lanes *lanes, const Operand *lane, const OperandSpec *spec) {
    Found found = operand_found(&fitter->subject, lane);
    bool writes = spec->access & ACCESS_WRITE;
    lanes->has_unknown |= found.kind == FOUND_UNKNOWN;
    if (found.kind == FOUND_UNKNOWN || (found.kind == FOUND_SINK && spec->access == ACCESS_WRITE))
        return FITS;
    if (found_is_constant(found) ? writes : !is_data(found) || found.lanes)
        return (Misfit){lane, spec, .is_near = true, .is_lane = true};
    note_kind(lanes, found);
    if (!lanes->telling || (found_is_constant(lanes->whole) && is_data(found))) {
        lanes->whole = found;
        lanes->telling = lane;
    } else if (is_data(found) && lane_bits(found.type) != lane_bits(lanes->whole.type)) {
        const Operand *odd = type_bits(found.type) == type_bits(spec->type) ? lanes->telling : lane;
        return misfit_near(odd, spec, "differs in size from another lane of its vector");
    } else if (is_data(found) && found.type != lanes->whole.type) {
        lanes->whole.type = type_of(TYPE_KIND_BITS, lane_bits(found.type));
    }
    return FITS;
}

static Misfit read_lanes(const Fitter *fitter, const Operand *vector, const OperandSpec *spec, Lanes *lanes) {
    for_each_child (lane, vector) {
        Misfit misfit = add_lane(fitter, lanes, lane, spec);
        if (misfit.at)
            return misfit;
        if (lane == vector + 1 && (spec->traits & IS_LAYERED))
            lanes->has_integer = false;
    }
    if (!lanes->telling && !lanes->has_unknown)
        return misfit_near(vector, spec, "needs a register in at least one lane");
    if (lanes->has_integer && lanes->has_float && !lanes->has_bits)
        return misfit_near(vector, spec, "mixes integers and floats");
    if (!found_is_constant(lanes->whole) && lanes->has_integer && lanes->has_float)
        lanes->whole.type = type_of(TYPE_KIND_BITS, lane_bits(lanes->whole.type));
    return FITS;
}

static Misfit packed_fit(Fitter *fitter, const Operand *operand, Found found, const OperandSpec *spec) {
    Lanes lanes = {.whole = found};
    if (!found.lanes || found.kind == FOUND_VARIABLE)
        return misfit_kind(operand, spec);
    Misfit misfit = found.kind == FOUND_VECTOR ? read_lanes(fitter, operand, spec, &lanes) : FITS;
    if (misfit.at || lanes.has_unknown)
        return misfit;
    if (found.lanes == 3 || found.lanes > 4)
        return misfit_near(operand, spec, NULL);
    /* ptxas takes the size of a vector that starts with a constant from no one place. */
    if (found.kind == FOUND_VECTOR && found_is_constant(operand_found(&fitter->subject, operand + 1)))
        return FITS;
    unsigned bits = found.lanes * lane_bits(lanes.whole.type);
    return bits == type_bits(spec->type)
               ? FITS
               : misfit_near(operand, spec, "has lanes whose bits do not add up to those of the type");
}

/* Lanes that are all integer constants count as .b64 where no register can narrow them. */
static bool lanes_fit(const OperandSpec *spec, Found whole) {
    if (whole.kind == FOUND_INTEGER &&
        (spec->type == TYPE_F64 || (spec->type == TYPE_B32 && (spec->traits & IS_FRAGMENT))))
        return spec->type == TYPE_F64;
    return type_fits(spec, whole);
}

static Misfit braces_fit(Fitter *fitter, const Operand *vector, const OperandSpec *spec) {
    Lanes lanes = {0};
    Misfit misfit = read_lanes(fitter, vector, spec, &lanes);
    if (misfit.at || lanes.has_unknown)
        return misfit;
    /* Outside a matrix, and in one of doubles, ptxas takes integer lanes for bits. */
    bool is_strict = (spec->traits & IS_FRAGMENT) && spec->type != TYPE_F64;
    bool has_integer = lanes.has_integer || (spec->traits & IS_LAYERED);
    if (!is_strict && has_integer && !found_is_constant(lanes.whole))
        lanes.whole.type = type_of(TYPE_KIND_BITS, lane_bits(lanes.whole.type));
    if ((spec->traits & IS_LAYERED) &&
        type_kind(operand_found(&fitter->subject, vector + 1).type) == TYPE_KIND_FLOAT)
        return misfit_near(vector + 1, spec, "is the index into an array of textures, which is an integer");
    return lanes_fit(spec, lanes.whole) ? FITS
                                        : (Misfit){lanes.telling, spec, .is_near = true, .is_lane = true};
}

Misfit value_fit(Fitter *fitter, const Operand *operand, const OperandSpec *spec) {
    if (!spec->lanes && !(spec->takes & TAKES_PACKED))
        return scalar_fit(fitter, operand, spec);
    Found found = operand_found(&fitter->subject, operand);
    if (found.kind == FOUND_UNKNOWN)
        return FITS;
    if (spec->takes & TAKES_PACKED)
        return packed_fit(fitter, operand, found, spec);
    bool may_be_padded = spec->traits & MAY_BE_PADDED;
    if (!found.lanes && (may_be_padded || (spec->lanes == 1 && (spec->traits & MAY_BE_BARE))))
        return scalar_fit(fitter, operand, spec);
    if (found.kind == FOUND_SINK && (spec->takes & TAKES_SINK))
        return FITS;
    if (found.lanes != spec->lanes &&
        !(may_be_padded && found.lanes > spec->lanes && (found.lanes == 2 || found.lanes == 4)))
        return (Misfit){operand, spec, .is_near = found.lanes};
    if (found.kind == FOUND_VECTOR)
        return braces_fit(fitter, operand, spec);
    bool is_taken =
        found.kind == FOUND_REGISTER || (found.kind == FOUND_SPECIAL && (spec->takes & TAKES_SPECIAL));
    return is_taken && !found.selector.length && type_fits(spec, found) ? FITS
                                                                        : misfit_near(operand, spec, NULL);
}
