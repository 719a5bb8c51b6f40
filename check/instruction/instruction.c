#include "check/instruction/instruction.h"

#include "base/limits.h"
#include "check/instruction/opcode_fault.h"
#include "check/instruction/wanted.h"
#include "isa/overlooked.h"
#include "tree/access.h"

/* ptxas refuses 32-bit pointers from here on. */
enum { FIRST_SM_WITHOUT_32_BITS = 90 };

static Target target_at(const Module *module, const Statement *statement) {
    return module_stretch_at(module, statement->span.start)->target;
}

static bool is_beyond_tables(const Module *module, const Statement *statement) {
    return module->version > newest_version() || !target_lowest_version(target_at(module, statement));
}

/* Under a newer header, what the tables lack may be new rather than wrong. */
static void report_lack(Rewrite *rewrite, const Statement *statement, Span span, const char *message) {
    if (is_beyond_tables(rewrite->module, statement))
        report(rewrite, DIAGNOSTIC_NEWER_PTX, span, "not checked, since as of PTX %u.%u %s",
               VERSION_ARG(newest_version()), message);
    else
        report(rewrite, DIAGNOSTIC_INSTRUCTION, span, "%s", message);
}

/* Finding the words costs far more than counting a diagnostic that will not be listed. */
static bool is_worth_words(const Rewrite *rewrite) {
    return rewrite->diagnostics->unlisted < MAX_LISTED_DIAGNOSTICS;
}

static Span span_in_opcode(const Module *module, const Statement *statement, Text part) {
    Text text = name_text(module, statement->name);
    Span span = statement_name_span(module, statement);
    uint32_t start = span.start + (uint32_t)(part.data - text.data);
    return span.end - span.start == text.length ? (Span){start, start + (uint32_t)part.length} : span;
}

static void report_opcode(Rewrite *rewrite, const Statement *statement, const Instruction *instruction) {
    Module *module = rewrite->module;
    Text text = instruction->opcode.text;
    OpcodeFault fault = is_worth_words(rewrite) ? opcode_fault(rewrite->scratch, instruction)
                                                : (OpcodeFault){"this opcode is unknown", text};
    report_lack(rewrite, statement, span_in_opcode(module, statement, fault.at), fault.message);
}

/* What ptxas will take an instruction with no form for, or NULL. */
static const Instruction *excuse_opcode(Rewrite *rewrite, const Statement *statement,
                                        const Instruction *instruction) {
    Module *module = rewrite->module;
    Text word = instruction_borrowed_word(instruction);
    if (word.length) {
        diagnose_as(rewrite->diagnostics, DIAGNOSTIC_INSTRUCTION, SEVERITY_WARNING,
                    source_locate(module->source, span_in_opcode(module, statement, word)),
                    "%.*s has no modifier %.*s, though ptxas may let it pass",
                    TEXT_ARG(instruction->mnemonic), TEXT_ARG(word));
        return NULL;
    }
    const Instruction *meant =
        instruction_without_overlooked(rewrite->scratch, module->decoder, instruction, &word);
    if (!meant)
        report_opcode(rewrite, statement, instruction);
    else
        diagnose_as(rewrite->diagnostics, DIAGNOSTIC_INSTRUCTION, SEVERITY_WARNING,
                    source_locate(module->source, span_in_opcode(module, statement, word)),
                    "this %.*s means nothing to %.*s, though ptxas lets it pass", TEXT_ARG(word),
                    TEXT_ARG(meant->opcode.text));
    return meant;
}

static void report_count(Rewrite *rewrite, const Fitter *fitter, const Match *match) {
    const Statement *statement = fitter->subject.resolved->statement;
    const Signature *signatures = fitter->instruction->signatures;
    const Operand *extra = signatures->otherwise ? NULL : statement_operand(statement, signatures->most);
    report_lack(rewrite, statement, extra ? extra->span : statement_name_span(rewrite->module, statement),
                arena_format(rewrite->scratch, "%.*s takes %s, and this has %u",
                             TEXT_ARG(fitter->instruction->opcode.text),
                             signatures_phrase(rewrite->scratch, signatures), match->count));
}

static void report_misfit(Rewrite *rewrite, const Fitter *fitter, const Match *match) {
    Arena *arena = rewrite->scratch;
    Misfit misfit = match->misfit;
    Found found = operand_found(&fitter->subject, misfit.at);
    const char *text = operand_excerpt(arena, rewrite->module, misfit.at);
    if (misfit.why) {
        report(rewrite, DIAGNOSTIC_INSTRUCTION, misfit.at->span, "%s %s", text, misfit.why);
        return;
    }
    bool out_of_range = found.kind == FOUND_INTEGER && misfit.is_near && misfit.spec->values.length;
    const char *message =
        arena_format(arena, "%.*s takes %s here, %s %s", TEXT_ARG(fitter->instruction->opcode.text),
                     wanted_phrase(arena, fitter, match), out_of_range ? "not" : "and",
                     out_of_range ? text : found_phrase(arena, &fitter->subject, misfit.at));
    if (out_of_range) {
        report_lack(rewrite, fitter->subject.resolved->statement, misfit.at->span, message);
        return;
    }
    Diagnostic *diagnostic = report(rewrite, DIAGNOSTIC_INSTRUCTION, misfit.at->span, "%s", message);
    if (found.declared && found.declared->span.end)
        report_note(rewrite, diagnostic, found.declared->span, "declared here");
}

static bool guard_is_right(Rewrite *rewrite, const Subject *subject) {
    const Operand *guard = subject->resolved->statement->operands;
    guard += guard->kind == OPERAND_NOT;
    Found found = operand_found(subject, guard);
    if (found.kind == FOUND_UNKNOWN || (found.type == TYPE_PRED && !found.selector.length))
        return true;
    report(rewrite, DIAGNOSTIC_INSTRUCTION, guard->span, "a guard must be a predicate, and %s",
           found_phrase(rewrite->scratch, subject, guard));
    return false;
}

static bool literals_are_right(Rewrite *rewrite, const Statement *statement) {
    const Operand *single = find_bare_single(rewrite->module, statement->operands, statement->node_count);
    if (single)
        report(rewrite, DIAGNOSTIC_INSTRUCTION, single->span, BARE_SINGLE_MESSAGE);
    return !single;
}

/* vmad computes a*b+c, and may negate the product or c. */
static bool signs_are_right(Rewrite *rewrite, const Fitter *fitter, const Match *match) {
    bool negated[MAX_OPERANDS] = {0};
    const Statement *statement = fitter->subject.resolved->statement;
    if (match->count != 4 || !(match->chosen[3]->traits & MAY_BE_NEGATED))
        return true;
    for (unsigned i = 0; i < match->count; i++) {
        const Operand *operand = statement_operand(statement, i);
        negated[i] = operand->kind == OPERAND_NEGATE && operand_is_identifier(operand + 1);
    }
    if (negated[1] == negated[2] || !negated[3])
        return true;
    report(rewrite, DIAGNOSTIC_INSTRUCTION, statement_operand(statement, 3)->span,
           "vmad may negate the product or this operand, but not both");
    return false;
}

static bool none_is_let_pass(Rewrite *rewrite, const Fitter *fitter) {
    if (fitter->let_pass)
        diagnose_as(rewrite->diagnostics, DIAGNOSTIC_INSTRUCTION, SEVERITY_WARNING,
                    source_locate(rewrite->module->source, fitter->let_pass->span),
                    "%s, which %.*s does not take here, though ptxas lets it pass",
                    found_phrase(rewrite->scratch, &fitter->subject, fitter->let_pass),
                    TEXT_ARG(fitter->instruction->form->name));
    return !fitter->let_pass;
}

static bool pointer_is_right(Rewrite *rewrite, const Fitter *fitter) {
    const Resolved *resolved = fitter->subject.resolved;
    const Module *module = rewrite->module;
    if (!fitter->narrow_pointer || module->address_size != 64)
        return true;
    bool is_fatal = target_at(module, resolved->statement).number >= FIRST_SM_WITHOUT_32_BITS;
    diagnose_as(rewrite->diagnostics, DIAGNOSTIC_INSTRUCTION, is_fatal ? SEVERITY_ERROR : SEVERITY_WARNING,
                source_locate(module->source, fitter->narrow_pointer->span),
                "%s has 32 bits, and a generic or global address needs 64 under .address_size 64; ptxas "
                "refuses this for sm_%u and higher",
                operand_excerpt(rewrite->scratch, module, fitter->narrow_pointer), FIRST_SM_WITHOUT_32_BITS);
    return false;
}

static bool operands_are_right(Rewrite *rewrite, Fitter *fitter) {
    Match match = operands_match(fitter);
    if (match.fits)
        return signs_are_right(rewrite, fitter, &match) && pointer_is_right(rewrite, fitter) &&
               none_is_let_pass(rewrite, fitter) && !fitter->needs_more_than_shape;
    if (match.misfit.at)
        report_misfit(rewrite, fitter, &match);
    else
        report_count(rewrite, fitter, &match);
    return false;
}

bool instruction_check(Rewrite *rewrite, const Resolved *resolved) {
    const Statement *statement = resolved->statement;
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_INSTRUCTION) &&
        !is_beyond_tables(rewrite->module, statement))
        return true;
    Fitter fitter = {.subject = {rewrite->module, resolved},
                     .instruction = statement_instruction(rewrite->module, statement)};
    bool is_right = !statement->guarded || guard_is_right(rewrite, &fitter.subject);
    is_right &= literals_are_right(rewrite, statement);
    if (!fitter.instruction->form)
        fitter.instruction = excuse_opcode(rewrite, statement, fitter.instruction);
    /* Once is enough for what may be no mistake. */
    if (!fitter.instruction)
        return is_right && is_beyond_tables(rewrite->module, statement);
    return (fitter.instruction->form->row->role == ROLE_CALL || operands_are_right(rewrite, &fitter)) &&
           is_right;
}
