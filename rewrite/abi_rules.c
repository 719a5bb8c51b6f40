/* Puts .abi_preserve and .abi_preserve_control on device functions and prototypes. */
#include "check/abi/sets.h"
#include "check/abi/summary.h"
#include "check/gates/requirements.h"
#include "isa/gate.h"
#include "isa/supplied.h"
#include "rewrite/apply_rule.h"
#include "tree/edit.h"

typedef struct {
    Rewrite *rewrite;
    const Symbols *symbols;
    const TargetStretch *oldest; /* a function and its callers may lie under different targets */
    unsigned gate_failures;      /* that --raise-version cannot mend */
    size_t written, omitted;
    const Function *first_omitted;
    const Rule *omitted_rule;
} AbiPass;

/* A function with its aliases. */
typedef VECTOR(const Symbol *) Family;

static void give(AbiPass *pass, const Matcher *matcher, Function *function) {
    Rewrite *rewrite = pass->rewrite;
    for (Setting setting = 0; setting <= SETTING_ABI_PRESERVE_CONTROL; setting++) {
        const Rule *rule = matcher_winner(matcher, setting);
        if (!rule)
            continue;
        const RuleValue *value = &rule->values[setting];
        bool is_count = value->kind == VALUE_COUNTS;
        if (function_has_value(rewrite->module, function, setting, value))
            continue;
        if (is_count && pass->gate_failures) {
            if (!pass->omitted++) {
                pass->first_omitted = function;
                pass->omitted_rule = rule;
            }
            continue;
        }
        function_set_value(rewrite, function, rule, setting, value);
        pass->written += is_count;
        rewrite->abi_origins[function->index].by_rule = true;
        rewrite->abi_origins[function->index].by_glob |= rule->is_glob;
    }
    edit_finish(rewrite->module, &function->directives);
}

/* Why the function can have no contract, or NULL. */
static const char *obstacle(const Module *module, const Symbol *symbol) {
    if (symbol->is_kernel)
        return "it is a kernel, and only device functions take a contract";
    if (!symbol->definition && !symbol->alias_of && name_is_supplied(name_text(module, symbol->name)))
        return "the driver or runtime supplies it, built for the default ABI";
    return NULL;
}

static void refuse_exact_names(AbiPass *pass, const Matcher *matcher, const Symbol *symbol) {
    Rewrite *rewrite = pass->rewrite;
    const Rule *rule = matcher_winner(matcher, SETTING_ABI_PRESERVE);
    if (!rule)
        rule = matcher_winner(matcher, SETTING_ABI_PRESERVE_CONTROL);
    if (!rule)
        return;
    Diagnostic *error = diagnose(rewrite->diagnostics, DIAGNOSTIC_CONTRACT, rule->location,
                                 "a .func rule cannot name '%s': %s; remove the rule", rule->pattern.data,
                                 obstacle(rewrite->module, symbol));
    report_note(rewrite, error, symbol->mentions.items[0]->name_span, "it is declared here");
}

static void apply_to_family(AbiPass *pass, Matcher *matcher, const Family *family) {
    const Module *module = pass->rewrite->module;
    const Symbol *barred = NULL;
    for_each_item (member, family)
        if (obstacle(module, *member))
            barred = *member;

    bool named = false;
    matcher_start(matcher, !barred);
    for_each_item (member, family)
        named = matcher_add_name(matcher, name_text(module, (*member)->name), (*member)->is_kernel);
    if (!named)
        return;
    select_rules_for(pass->rewrite, matcher, family->items[0]->mentions.items[0], ANY_INDEX);
    if (barred) {
        refuse_exact_names(pass, matcher, barred);
        return;
    }
    for_each_item (member, family)
        for_each_item (mention, &(*member)->mentions)
            give(pass, matcher, *mention);
}

static void apply_to_functions(AbiPass *pass, Matcher *matcher) {
    Arena *arena = pass->rewrite->scratch;
    size_t count = pass->symbols->all.count;
    size_t *sets = sets_new(arena, count);
    for_each_item (symbol, &pass->symbols->all)
        if ((*symbol)->alias_of)
            sets_join(sets, (*symbol)->index, (*symbol)->alias_of->index);
    Family *families = ARENA_ARRAY(arena, Family, count);
    for_each_item (symbol, &pass->symbols->all) {
        Family *family = &families[sets_find(sets, (*symbol)->index)];
        if ((*symbol)->mentions.count)
            VECTOR_PUSH(arena, family, *symbol);
    }
    for (size_t i = 0; i < count; i++)
        if (families[i].count)
            apply_to_family(pass, matcher, &families[i]);
}

static void apply_to_prototypes(AbiPass *pass, Matcher *matcher, const Symbol *owner) {
    if (!owner->references.prototypes.count)
        return;
    matcher_start(matcher, true);
    if (!matcher_add_name(matcher, name_text(pass->rewrite->module, owner->name), owner->is_kernel))
        return;
    for (uint32_t i = 0; i < owner->references.prototypes.count; i++) {
        select_rules_for(pass->rewrite, matcher, owner->references.prototypes.items[i], i);
        give(pass, matcher, owner->references.prototypes.items[i]);
    }
}

static Span version_span(const Module *module) {
    const Statement *directive = &module->top.items[0];
    const Operand *value = directive->change ? NULL : statement_operand(directive, 0);
    return value ? value->span : directive->span;
}

static void report_omitted(const AbiPass *pass, Gate gate) {
    Rewrite *rewrite = pass->rewrite;
    const Module *module = rewrite->module;
    bool old_target = pass->gate_failures & GATE_NEEDS_TARGET;
    const char *need =
        old_target
            ? arena_format(rewrite->scratch, ".target sm_%u or higher, not %s; compile for a newer GPU",
                           gate.sm, target_name(pass->oldest->target).text)
            : arena_format(rewrite->scratch, ".version %u.%u, not %u.%u; pass --raise-version",
                           VERSION_ARG(gate.version), VERSION_ARG(module->version));
    Diagnostic *warning =
        report(rewrite, DIAGNOSTIC_ABI_OMITTED, old_target ? pass->oldest->span : version_span(module),
               "left out %zu directive%s: .abi_preserve needs %s", pass->omitted,
               pass->omitted == 1 ? "" : "s", need);
    note(rewrite->diagnostics, warning, pass->omitted_rule->location, "this rule asks for one on '%.*s'",
         TEXT_ARG(name_text(module, pass->first_omitted->name)));
}

/* Whether the module has that version, may be given it, or will get it from --set-version=min. */
static bool reaches_version(Rewrite *rewrite, Version version) {
    if (rewrite->options->raise_version || rewrite->module->version >= version)
        return true;
    if (!rewrite->options->minimize_version)
        return false;
    Requirements needs = module_requirements(rewrite->scratch, rewrite->module, rewrite_symbols(rewrite));
    return !needs.unknown.feature && needs.version >= version;
}

void apply_abi_rules(Rewrite *rewrite) {
    Module *module = rewrite->module;
    Matcher *functions = rewrite_matcher(rewrite, RULE_FUNC);
    Matcher *prototypes = rewrite_matcher(rewrite, RULE_CALLPROTOTYPE);
    if (!functions && !prototypes)
        return;
    Gate gate = directive_gate(DIRECTIVE_ABI_PRESERVE);
    Version version = reaches_version(rewrite, gate.version) ? gate.version : module->version;
    const TargetStretch *oldest = module->stretches.items;
    for_each_item (stretch, &module->stretches)
        if (stretch->target.number < oldest->target.number)
            oldest = stretch;
    AbiPass pass = {.rewrite = rewrite,
                    .symbols = rewrite_symbols(rewrite),
                    .oldest = oldest,
                    .gate_failures = gate_failures(gate, version, oldest->target)};
    rewrite->abi_origins = ARENA_ARRAY(module->arena, AbiOrigin, module->functions.count);
    if (functions)
        apply_to_functions(&pass, functions);
    for (size_t i = 0; prototypes && i < pass.symbols->all.count; i++)
        apply_to_prototypes(&pass, prototypes, pass.symbols->all.items[i]);
    if (functions)
        matcher_report_near_misses(functions, rewrite->diagnostics);
    if (prototypes)
        matcher_report_near_misses(prototypes, rewrite->diagnostics);

    if (pass.omitted)
        report_omitted(&pass, gate);
    if (pass.written && module->version < gate.version) {
        remark(rewrite, version_span(module), "raised .version from %u.%u to %u.%u for .abi_preserve",
               VERSION_ARG(module->version), VERSION_ARG(gate.version));
        edit_set_version(module, gate.version);
    }
}
