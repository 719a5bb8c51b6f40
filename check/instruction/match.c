#include "check/instruction/match.h"

static void note_misfit(Match *match, unsigned index, Misfit misfit, const OperandSpec *choices) {
    unsigned progress = 2 * index + misfit.is_near + 1;
    if (progress <= match->progress)
        return;
    match->progress = progress;
    match->misfit = misfit;
    match->choices = choices;
}

static bool choose(Fitter *fitter, Match *match, unsigned index, const Operand *operand,
                   const OperandSpec *choices) {
    for (const OperandSpec *spec = choices; spec; spec = spec->otherwise) {
        Misfit misfit = operand_fit(fitter, operand, spec);
        match->chosen[index] = spec;
        if (!misfit.at && (spec->traits & IS_STRAY))
            fitter->let_pass = operand + (operand->kind == OPERAND_VECTOR);
        if (!misfit.at)
            return true;
        note_misfit(match, index, misfit, choices);
    }
    return false;
}

/* `spare` of the optional operands from `spec` on are to be left out. */
static bool match_from(Fitter *fitter, Match *match, unsigned index, const OperandSpec *spec,
                       unsigned spare) {
    if (!spec)
        return !spare;
    unsigned optional_after = 0;
    for (const OperandSpec *later = spec->next; later; later = later->next)
        optional_after += (later->traits & IS_OPTIONAL) != 0;
    if (spare <= optional_after &&
        choose(fitter, match, index, statement_operand(fitter->subject.resolved->statement, index), spec) &&
        match_from(fitter, match, index + 1, spec->next, spare))
        return true;
    return spare && (spec->traits & IS_OPTIONAL) && match_from(fitter, match, index, spec->next, spare - 1);
}

static Match match_any(Fitter *fitter, const Signature *signature) {
    Match match = {.count = statement_operand_count(fitter->subject.resolved->statement)};
    for (; signature && !match.fits; signature = signature->otherwise)
        match.fits = match.count >= signature->fewest && match.count <= signature->most &&
                     match_from(fitter, &match, 0, signature->first, signature->most - match.count);
    return match;
}

Match operands_match(Fitter *fitter) {
    const Signature *signatures = fitter->instruction->signatures;
    Match match = match_any(fitter, signatures);
    if (match.fits)
        return match;
    Match excused = match_any(fitter, signatures->overlooked);
    return excused.fits ? excused : match;
}

static bool spec_has(const OperandSpec *spec, Text name) {
    for (const OperandSpec *part = spec->parts; part; part = part->next)
        if (text_equals(part->name, name))
            return true;
    return text_equals(spec->name, name) || text_equals(spec->second, name);
}

bool match_has(const Match *match, const char *names) {
    for (Text rest = text_of(names); match->fits && rest.length;) {
        Text name = take_until(&rest, ' ');
        for (unsigned i = 0; i < match->count; i++)
            if (spec_has(match->chosen[i], name))
                return true;
    }
    return false;
}
