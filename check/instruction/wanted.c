#include "check/instruction/wanted.h"

const char *list_phrase(Arena *arena, const Strings *items, const char *conjunction) {
    Buffer text = {0};
    for (size_t i = 0; i < items->count; i++) {
        if (i && i + 1 == items->count)
            buffer_format(arena, &text, " %s ", conjunction);
        else if (i)
            buffer_append(arena, &text, TEXT(", "));
        buffer_append(arena, &text, text_of(items->items[i]));
    }
    return buffer_text(arena, &text).data;
}

static void add_once(Arena *arena, Strings *items, const char *item) {
    if (!strings_have(items, item))
        VECTOR_PUSH(arena, items, item);
}

static const char *range_phrase(Arena *arena, Text range) {
    Text bounds = take_until(&range, '%'), low = take_until(&bounds, '.');
    if (!low.length)
        return arena_format(arena, "a multiple of %.*s", TEXT_ARG(range));
    if (!bounds.length)
        return arena_string(arena, low);
    const char *step =
        range.length ? arena_format(arena, "a multiple of %.*s", TEXT_ARG(range)) : "a constant";
    return arena_format(arena, "%s from %.*s to %.*s", step, TEXT_ARG(low), TEXT_ARG(text_after(bounds, 1)));
}

/* Says the kind of register too if the one that was found has the right size. */
static const char *register_phrase(Arena *arena, const OperandSpec *spec, Found found) {
    unsigned bits = type_bits(spec->type);
    bool wider = spec->traits & MAY_BE_WIDER;
    if (spec->type == TYPE_PRED)
        return "a predicate";
    if (found.kind != FOUND_REGISTER || found.lanes || type_bits(found.type) < bits ||
        (type_bits(found.type) > bits && !wider))
        return wider ? arena_format(arena, "a register of %u bits or more", bits)
                     : arena_format(arena, "%s %u-bit register", bits == 8 ? "an" : "a", bits);
    if (type_kind(spec->type) == TYPE_KIND_FLOAT)
        return arena_format(arena, "an %s or .b%u register", type_spelling(spec->type), bits);
    return type_is_integer(spec->type) ? "an integer register" : arena_format(arena, "a .b%u register", bits);
}

static void add_constants(Arena *arena, Strings *items, const OperandSpec *spec) {
    for (Text values = spec->values; values.length;)
        add_once(arena, items, range_phrase(arena, take_until(&values, '|')));
    if (spec->values.length)
        return;
    if (spec->type == TYPE_F32 || spec->type == TYPE_F64)
        add_once(arena, items, "a float such as 1.0");
    else if (type_is_integer(spec->type))
        add_once(arena, items, "an integer");
}

static void append_syntax(Arena *arena, Buffer *text, const OperandSpec *spec) {
    bool is_address = spec->takes & TAKES_ADDRESS,
         is_vector = spec->lanes > (spec->traits & MAY_BE_BARE ? 1 : 0);
    buffer_format(arena, text, "%s%.*s", is_address ? "[" : is_vector ? "{" : "", TEXT_ARG(spec->name));
    for (const OperandSpec *part = spec->parts; part; part = part->next) {
        append_syntax(arena, text, part);
        buffer_format(arena, text, "%s", part->next ? ", " : "");
    }
    buffer_format(arena, text, "%s", is_address ? "]" : is_vector ? "}" : "");
    if (spec->second.length)
        buffer_format(arena, text, "|%.*s", TEXT_ARG(spec->second));
}

static const char *address_phrase(Arena *arena, const OperandSpec *spec, bool is_near) {
    Buffer text = {0};
    if (spec->parts) {
        append_syntax(arena, &text, spec);
        return buffer_text(arena, &text).data;
    }
    if (!is_near)
        return "an address in brackets";
    if (spec->traits & IN_TENSOR_MEMORY)
        return "a 32-bit address in tensor memory";
    return spec->space ? arena_format(arena, "an address in %s", directive_spelling(spec->space))
                       : "a generic address";
}

static void add_names(Arena *arena, Strings *items, const OperandSpec *spec) {
    static const struct {
        uint16_t takes;
        const char *phrase;
    } names[] = {{TAKES_SINK, "_"},
                 {TAKES_LABEL, "a label"},
                 {TAKES_TARGETS, "a .branchtargets"},
                 {TAKES_PACKED, "a vector of 2 or 4 lanes"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (spec->takes == names[i].takes)
            add_once(arena, items, names[i].phrase);
    if (spec->traits & IN_BRACKETS && spec->takes & TAKES_OPAQUE)
        add_once(arena, items,
                 spec->takes & TAKES_TEXTURE   ? "a .texref"
                 : spec->takes & TAKES_SAMPLER ? "a .samplerref"
                                               : "a .surfref");
}

static void add_wanted(Arena *arena, Strings *items, const Fitter *fitter, const OperandSpec *spec,
                       Misfit misfit) {
    Found found = operand_found(&fitter->subject, misfit.at);
    Directive space = opcode_space(&fitter->instruction->opcode, 0);
    if (spec->takes & TAKES_ADDRESS) {
        add_once(arena, items, address_phrase(arena, spec, misfit.is_near));
    } else if (spec->second.length && !misfit.is_near) {
        add_once(arena, items, "a pair such as d|p");
    } else if (!misfit.is_lane && spec->lanes > (spec->traits & MAY_BE_BARE ? 1 : 0)) {
        add_once(arena, items,
                 arena_format(arena, "a vector of %u %s", spec->lanes, type_spelling(spec->type)));
    } else if (misfit.is_lane && (spec->takes & TAKES_PACKED)) {
        add_once(arena, items, "a register");
    } else {
        if (spec->takes & TAKES_REGISTER)
            add_once(arena, items, register_phrase(arena, spec, found));
        if ((spec->takes & TAKES_CONSTANT) && (found.kind != FOUND_REGISTER || spec->takes == TAKES_CONSTANT))
            add_constants(arena, items, spec);
        if ((spec->takes & TAKES_VARIABLE) && found.kind == FOUND_VARIABLE && space)
            add_once(arena, items, arena_format(arena, "a variable in %s", directive_spelling(space)));
        add_names(arena, items, spec);
    }
}

const char *wanted_phrase(Arena *arena, const Fitter *fitter, const Match *match) {
    Strings items = {0};
    Misfit misfit = match->misfit;
    if (misfit.is_near && !misfit.spec->values.length)
        add_wanted(arena, &items, fitter, misfit.spec, misfit);
    else
        for (const OperandSpec *spec = match->choices; spec; spec = spec->otherwise)
            if (!spec->second.length || spec == match->choices)
                add_wanted(arena, &items, fitter, spec, misfit);
    return list_phrase(arena, &items, "or");
}

/* Of the choices for one operand, the plainest. */
static const OperandSpec *plainest(const OperandSpec *choices) {
    for (const OperandSpec *spec = choices; spec && !(choices->takes & (TAKES_ADDRESS | TAKES_CONSTANT));
         spec = spec->otherwise)
        if (spec->takes & TAKES_REGISTER)
            return spec;
    return choices;
}

static const char *signature_phrase(Arena *arena, const Signature *signature) {
    Buffer text = {0};
    if (!signature->most)
        return "no operands";
    if (signature->fewest < signature->most)
        buffer_format(arena, &text, "%u %s ", signature->fewest,
                      signature->fewest + 1 < signature->most ? "to" : "or");
    buffer_format(arena, &text, "%u operand%s (", signature->most, signature->most > 1 ? "s" : "");
    for (const OperandSpec *spec = signature->first; spec; spec = spec->next) {
        bool optional = spec->traits & IS_OPTIONAL;
        buffer_format(arena, &text, "%s%s", spec == signature->first ? "" : ", ",
                      optional ? "optional " : "");
        append_syntax(arena, &text, plainest(spec));
    }
    buffer_append(arena, &text, TEXT(")"));
    return buffer_text(arena, &text).data;
}

const char *signatures_phrase(Arena *arena, const Signature *signatures) {
    Strings items = {0};
    for (const Signature *signature = signatures, *last = NULL; signature;
         last = signature, signature = signature->otherwise)
        if (!last || last->fewest != signature->fewest || last->most != signature->most)
            VECTOR_PUSH(arena, &items, signature_phrase(arena, signature));
    return list_phrase(arena, &items, "or");
}
