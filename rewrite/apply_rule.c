#include "rewrite/apply_rule.h"

#include "check/abi/signature.h"
#include "tree/constant.h"
#include "tree/edit.h"

Matcher *rewrite_matcher(Rewrite *rewrite, RuleKind kind) {
    const Contract *contract = rewrite->options->contract;
    Matcher *matcher = contract ? matcher_new(rewrite->scratch, contract, kind, rewrite->rule_uses) : NULL;
    if (matcher)
        matcher_set_target(matcher, rewrite->module->target);
    return matcher;
}

void select_rules_for(Rewrite *rewrite, Matcher *matcher, const Function *function, uint32_t index) {
    Text signature = {0};
    if (matcher_needs_signature(matcher))
        signature = function_signature(rewrite->scratch, rewrite->module, function);
    matcher_select(matcher, signature, index);
}

bool select_rules_for_kernel(Rewrite *rewrite, Matcher *matcher, const Symbol *symbol) {
    if (!symbol->is_kernel || !symbol->definition)
        return false;
    matcher_start(matcher, true);
    if (!matcher_add_name(matcher, name_text(rewrite->module, symbol->name), true))
        return false;
    select_rules_for(rewrite, matcher, symbol->definition, ANY_INDEX);
    return true;
}

MatchedKernels match_specialize_rules(Rewrite *rewrite) {
    MatchedKernels kernels = {0};
    Matcher *matcher = rewrite_matcher(rewrite, RULE_SPECIALIZE);
    if (!matcher)
        return kernels;
    const Symbols *symbols = rewrite_symbols(rewrite);
    for_each_item (symbol, &symbols->all) {
        if (!select_rules_for_kernel(rewrite, matcher, *symbol))
            continue;
        KernelRules kernel = {*symbol, matcher_selected(matcher, rewrite->scratch)};
        if (kernel.rules.count)
            VECTOR_PUSH(rewrite->scratch, &kernels, kernel);
    }
    matcher_report_near_misses(matcher, rewrite->diagnostics);
    return kernels;
}

void rule_applies(Rewrite *rewrite, const Rule *rule) {
    rewrite->rule_uses[rule->number] |= USE_APPLIED;
}

void rule_passes_over(Rewrite *rewrite, const Rule *rule, const Function *kernel, const char *reason) {
    rewrite->rule_uses[rule->number] |= USE_PASSED_OVER;
    remark(rewrite, kernel->name_span, "the rule at %s:%u passes over '%.*s': %s", rule->location.file,
           rule->location.line, TEXT_ARG(name_text(rewrite->module, kernel->name)), reason);
}

bool kernel_cap_is_decided(const Rewrite *rewrite, const Function *kernel) {
    return rewrite->cap_is_decided && rewrite->cap_is_decided[kernel->index];
}

bool function_has_value(const Module *module, const Function *function, Setting setting,
                        const RuleValue *value) {
    const Statement *directive = function_directive(function, setting_directive(setting));
    if (value->kind == VALUE_KEEP)
        return true;
    if (!directive || value->kind == VALUE_NONE)
        return !directive && value->kind == VALUE_NONE;
    for (uint32_t i = 0; i < COUNT_OF(value->counts); i++) {
        const Operand *operand = statement_operand(directive, i);
        uint64_t count = 1;
        if ((operand && !operand_integer(module, operand, &count)) ||
            count != (i < value->length ? value->counts[i] : 1))
            return false;
    }
    return true;
}

static Statement make_directive(Module *module, Directive directive, const RuleValue *value, Span origin) {
    Operand counts[COUNT_OF(value->counts)];
    for (uint32_t i = 0; i < value->length; i++)
        counts[i] = make_unsigned(module, value->counts[i]);
    return make_statement(module, STATEMENT_DIRECTIVE, directive, counts, value->length, origin);
}

static const char *value_text(Arena *arena, const RuleValue *value) {
    Buffer text = {0};
    for (uint32_t i = 0; i < value->length; i++)
        buffer_format(arena, &text, "%s%u", i ? ", " : "", value->counts[i]);
    return value->length ? buffer_text(arena, &text).data : "none";
}

static void announce(Rewrite *rewrite, const Function *function, const Rule *rule, Setting setting,
                     const RuleValue *value) {
    Directive directive = setting_directive(setting);
    const Statement *old = function_directive(function, directive);
    if (!diagnostics_want(rewrite->diagnostics, old ? DIAGNOSTIC_ABI_REPLACED : DIAGNOSTIC_REMARK))
        return;
    const char *word = directive_spelling(directive);
    const char *counts = value_text(rewrite->scratch, value);
    Text name = name_text(rewrite->module, function->name);
    if (!old) {
        remark(rewrite, function->name_span, "inserted %s %s on '%.*s', by the rule at %s:%u", word, counts,
               TEXT_ARG(name), rule->location.file, rule->location.line);
        return;
    }
    Diagnostic *warning = report(rewrite, DIAGNOSTIC_ABI_REPLACED, old->span,
                                 "a rule changes the %s of '%.*s' to %s", word, TEXT_ARG(name), counts);
    note(rewrite->diagnostics, warning, rule->location, "a later rule with '%s keep' would leave it as it is",
         word);
}

/* On a device function ptxas wants these first, and in this order: .noreturn, then the ABI's. */
static uint32_t place_for(const Function *function, Setting setting) {
    const StatementList *list = &function->directives;
    if (function->kind == FUNCTION_KERNEL)
        return list->count;
    uint32_t place = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (statement_is(&list->items[i], DIRECTIVE_NORETURN) ||
            (setting == SETTING_ABI_PRESERVE_CONTROL &&
             statement_is(&list->items[i], DIRECTIVE_ABI_PRESERVE)))
            place = i + 1;
    return place;
}

void function_set_value(Rewrite *rewrite, Function *function, const Rule *rule, Setting setting,
                        const RuleValue *value) {
    announce(rewrite, function, rule, setting, value);
    Module *module = rewrite->module;
    StatementList *list = &function->directives;
    Directive directive = setting_directive(setting);
    bool pending = value->kind == VALUE_COUNTS;
    rewrite->counts.directives_inserted += pending;
    for_each_statement (old, list) {
        if (!statement_is(old, directive) &&
            !(setting == SETTING_REQNTID && statement_is(old, DIRECTIVE_MAXNTID)))
            continue;
        if (pending)
            edit_replace_statement(list, old, make_directive(module, directive, value, old->span));
        else
            edit_remove_statement(list, old);
        pending = false;
    }
    if (pending)
        edit_insert_before(module, list, place_for(function, setting),
                           make_directive(module, directive, value, function->name_span));
}
