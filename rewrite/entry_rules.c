/* Puts .reqntid, .maxnreg and .minnctapersm on kernels, where they cannot break one. */
#include "ir/kernel_traits.h"
#include "ir/launch_bounds.h"
#include "ir/own_names.h"
#include "rewrite/apply_rule.h"
#include "rewrite/block_shape.h"
#include "tree/edit.h"

typedef struct {
    Rewrite *rewrite;
    Matcher *matcher;
    Function *function;
    Traits traits;
    const Statement *maxntid; /* or NULL */
    Dim3 bound;               /* what that says */
    /* The rules that have won each setting, and what they give. */
    const Rule *rules[SETTING_COUNT];
    RuleValue values[SETTING_COUNT];
} Kernel;

static Dim3 block_of(const RuleValue *value) {
    Dim3 block = {{1, 1, 1}};
    for (uint32_t i = 0; i < value->length; i++)
        block.size[i] = value->counts[i];
    return block;
}

/* Why the kernel's .maxntid cannot be taken for its block size, or NULL. */
static const char *doubt_about_bound(const Kernel *kernel) {
    static const char *const other_shapes[] = {
        "it reads %tid.x or %ntid.x, whose bound is 1, so it is launched in another shape",
        "it reads %tid.y or %ntid.y, whose bound is 1, so it is launched in another shape",
        "it reads %tid.z or %ntid.z, whose bound is 1, so it is launched in another shape",
    };
    if (!kernel->maxntid)
        return "it has no .maxntid";
    if (!block_within_limits(kernel->bound))
        return "its .maxntid is larger than any block can be";
    bool is_flat = false;
    for (size_t i = 0; i < COUNT_OF(other_shapes); i++) {
        if (kernel->bound.size[i] == 1 && kernel->traits & TRAIT_READS_X << i)
            return other_shapes[i];
        is_flat |= kernel->bound.size[i] == 1;
    }
    if (is_flat && kernel->traits & TRAIT_CALLS_OUTSIDE)
        return "it calls code in another module, which may read %tid in a dimension whose bound is 1";
    return NULL;
}

/* Turns `.reqntid maxntid` into counts, or says why it cannot. */
static const char *take_bound(const Kernel *kernel, RuleValue *value) {
    /* An earlier run may have put the .reqntid in the place of the .maxntid. */
    if (!kernel->maxntid && function_directive(kernel->function, DIRECTIVE_REQNTID)) {
        value->kind = VALUE_KEEP;
        return NULL;
    }
    const char *doubt = doubt_about_bound(kernel);
    if (doubt)
        return doubt;
    *value = (RuleValue){.kind = VALUE_COUNTS, .length = statement_operand_count(kernel->maxntid)};
    for (uint32_t i = 0; i < value->length; i++)
        value->counts[i] = (uint32_t)kernel->bound.size[i];
    return NULL;
}

/* What is wrong with giving the kernel this value, or NULL. */
static const char *conflict(const Kernel *kernel, Setting setting, const RuleValue *value) {
    if (function_has_value(kernel->rewrite->module, kernel->function, setting, value))
        return NULL;
    bool may_hang = kernel->traits & TRAIT_SETS_MAX_REGISTERS;
    if (setting != SETTING_REQNTID)
        return may_hang ? "it reaches setmaxnreg, which can hang under another register budget" : NULL;
    if (function_directive(kernel->function, DIRECTIVE_REQNTID))
        return "it already has another .reqntid, on which its code may rely";
    uint64_t threads = block_threads(block_of(value));
    if (kernel->maxntid && threads > block_threads(kernel->bound))
        return "its .maxntid allows fewer threads";
    if (may_hang && (!kernel->maxntid || threads != block_threads(kernel->bound)))
        return "it reaches setmaxnreg, which can hang under another thread count";
    return NULL;
}

static void report_conflict(const Kernel *kernel, const Rule *rule, Setting setting, const char *reason) {
    if (rule->is_glob) {
        rule_passes_over(kernel->rewrite, rule, kernel->function, reason);
        return;
    }
    Rewrite *rewrite = kernel->rewrite;
    Directive directive = setting_directive(setting);
    Diagnostic *error = diagnose(rewrite->diagnostics, DIAGNOSTIC_CONTRACT, rule->location,
                                 "cannot change the %s of '%s': %s; change or remove the rule",
                                 directive_spelling(directive), rule->pattern.data, reason);
    const Statement *cause = function_directive(kernel->function, directive);
    if (!cause && setting == SETTING_REQNTID)
        cause = kernel->maxntid;
    report_note(rewrite, error, cause ? cause->span : kernel->function->name_span, "%s",
                cause ? "the kernel has this" : "the kernel is defined here");
}

static void report_doubt(const Kernel *kernel, const Rule *rule, const char *doubt) {
    Rewrite *rewrite = kernel->rewrite;
    if (rule->is_glob) {
        rule_passes_over(rewrite, rule, kernel->function, doubt);
        return;
    }
    Diagnostic *warning =
        diagnose(rewrite->diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location,
                 "'.reqntid maxntid' does nothing for '%s': %s; give the block's size instead",
                 rule->pattern.data, doubt);
    report_note(rewrite, warning, kernel->function->name_span, "the kernel is defined here");
}

/* The last rule that is in line for a setting still open, or NULL. */
static const Rule *next_rule(const Kernel *kernel) {
    const Rule *next = NULL;
    for (unsigned setting = FIRST_ENTRY_SETTING; setting < FIRST_BUDGET_SETTING; setting++) {
        const Rule *rule = kernel->rules[setting] ? NULL : matcher_winner(kernel->matcher, setting);
        if (rule && (!next || rule->number > next->number))
            next = rule;
    }
    return next;
}

/* The rule wins all the open settings that it has or, if one of them conflicts, none. */
static void weigh(Kernel *kernel, const Rule *rule) {
    bool conflicts = false;
    for (unsigned setting = FIRST_ENTRY_SETTING; setting < FIRST_BUDGET_SETTING; setting++) {
        if (kernel->rules[setting] || !rule->values[setting].kind)
            continue;
        matcher_pass_over(kernel->matcher, rule, setting);
        RuleValue *value = &kernel->values[setting];
        *value = rule->values[setting];
        const char *doubt = value->kind == VALUE_MAXNTID ? take_bound(kernel, value) : NULL;
        if (doubt) {
            report_doubt(kernel, rule, doubt);
            continue;
        }
        kernel->rules[setting] = rule;
        const char *reason = conflicts ? NULL : conflict(kernel, setting, value);
        if (reason)
            report_conflict(kernel, rule, setting, reason);
        conflicts |= reason != NULL;
    }
    for (unsigned setting = FIRST_ENTRY_SETTING; conflicts && setting < FIRST_BUDGET_SETTING; setting++)
        if (kernel->rules[setting] == rule)
            kernel->rules[setting] = NULL;
}

static bool is_changed(const Kernel *kernel, Setting setting) {
    return kernel->rules[setting] &&
           !function_has_value(kernel->rewrite->module, kernel->function, setting, &kernel->values[setting]);
}

/* The threads of its largest block once the rules are applied, or 0 if nothing bounds them. */
static uint64_t bounded_threads(const Kernel *kernel) {
    const Statement *required = function_directive(kernel->function, DIRECTIVE_REQNTID);
    Dim3 block = kernel->bound;
    if (is_changed(kernel, SETTING_REQNTID))
        block = block_of(&kernel->values[SETTING_REQNTID]);
    else if (required ? !directive_dimensions(kernel->rewrite->module, required, &block) : !kernel->maxntid)
        return 0;
    return block_threads(block) < MAX_BLOCK_THREADS ? block_threads(block) : MAX_BLOCK_THREADS;
}

/* ptxas lets .maxnreg override a launch bound, and the kernel could then never be launched. */
static void lower_cap_to_block(Kernel *kernel) {
    RuleValue *cap = &kernel->values[SETTING_MAXNREG];
    if (!is_changed(kernel, SETTING_MAXNREG) || cap->kind != VALUE_COUNTS)
        return;
    uint64_t threads = only_versions_threads(kernel->rewrite->module, kernel->function);
    threads = threads ? threads : bounded_threads(kernel);
    unsigned most = threads ? block_register_limit(threads) : MAX_THREAD_REGISTERS;
    if (cap->counts[0] <= most || most == MAX_THREAD_REGISTERS)
        return;
    const Rule *rule = kernel->rules[SETTING_MAXNREG];
    remark(kernel->rewrite, kernel->function->name_span,
           "the rule at %s:%u gives '%.*s' .maxnreg %u and not %u, with which %llu threads could not be "
           "launched",
           rule->location.file, rule->location.line,
           TEXT_ARG(name_text(kernel->rewrite->module, kernel->function->name)), most, cap->counts[0],
           (unsigned long long)threads);
    cap->counts[0] = most;
}

static uint64_t resident_blocks(const Kernel *kernel) {
    if (is_changed(kernel, SETTING_MINNCTAPERSM))
        return block_of(&kernel->values[SETTING_MINNCTAPERSM]).size[0];
    const Statement *directive = function_directive(kernel->function, DIRECTIVE_MINNCTAPERSM);
    Dim3 count;
    bool has_count = directive && directive_dimensions(kernel->rewrite->module, directive, &count);
    return has_count && count.size[0] <= UINT32_MAX ? count.size[0] : 1;
}

/* ptxas ignores -maxrregcount for a kernel that has a launch bound, so its first one brings the cap along. */
static void keep_build_cap(Kernel *kernel) {
    unsigned cap = kernel->rewrite->options->build_max_registers;
    bool is_decided = kernel->rules[SETTING_MAXNREG] && kernel->values[SETTING_MAXNREG].kind != VALUE_KEEP;
    if (!cap || is_decided || kernel->maxntid || !is_changed(kernel, SETTING_REQNTID) ||
        function_directive(kernel->function, DIRECTIVE_MAXNREG))
        return;
    uint64_t warps = (bounded_threads(kernel) + WARP_THREADS - 1) / WARP_THREADS;
    if (cap >= block_register_limit(warps * WARP_THREADS * resident_blocks(kernel)))
        return;
    kernel->rules[SETTING_MAXNREG] = kernel->rules[SETTING_REQNTID];
    kernel->values[SETTING_MAXNREG] = (RuleValue){VALUE_COUNTS, 1, {cap}};
}

static void check_resident_blocks(Kernel *kernel) {
    static const char reason[] = "ptxas ignores .minnctapersm on a kernel with no .maxntid or .reqntid";
    const Rule *rule = kernel->rules[SETTING_MINNCTAPERSM];
    if (!is_changed(kernel, SETTING_MINNCTAPERSM) ||
        kernel->values[SETTING_MINNCTAPERSM].kind != VALUE_COUNTS || bounded_threads(kernel))
        return;
    Rewrite *rewrite = kernel->rewrite;
    if (rule->is_glob) {
        rule_passes_over(rewrite, rule, kernel->function, reason);
        kernel->rules[SETTING_MINNCTAPERSM] = NULL;
        return;
    }
    Diagnostic *warning = diagnose(rewrite->diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location,
                                   "%s; give '%s' a .reqntid too", reason, rule->pattern.data);
    report_note(rewrite, warning, kernel->function->name_span, "the kernel is defined here");
}

static void apply_to_kernel(Kernel *kernel) {
    Module *module = kernel->rewrite->module;
    kernel->maxntid = function_directive(kernel->function, DIRECTIVE_MAXNTID);
    if (kernel->maxntid && !directive_dimensions(module, kernel->maxntid, &kernel->bound))
        return; /* check_placement reports it */
    for (const Rule *rule; (rule = next_rule(kernel));)
        weigh(kernel, rule);
    if (is_changed(kernel, SETTING_REQNTID))
        check_block_shape(kernel->rewrite, kernel->rules[SETTING_REQNTID], kernel->function, kernel->traits,
                          block_of(&kernel->values[SETTING_REQNTID]));
    check_resident_blocks(kernel);
    lower_cap_to_block(kernel);
    keep_build_cap(kernel);
    for (unsigned setting = FIRST_ENTRY_SETTING; setting < FIRST_BUDGET_SETTING; setting++) {
        const RuleValue *value = &kernel->values[setting];
        if (kernel->rules[setting])
            rule_applies(kernel->rewrite, kernel->rules[setting]);
        if (is_changed(kernel, setting))
            function_set_value(kernel->rewrite, kernel->function, kernel->rules[setting], setting, value);
    }
    kernel->rewrite->cap_is_decided[kernel->function->index] =
        kernel->rules[SETTING_MAXNREG] && kernel->values[SETTING_MAXNREG].kind != VALUE_KEEP;
    edit_finish(module, &kernel->function->directives);
}

void apply_entry_rules(Rewrite *rewrite) {
    Matcher *matcher = rewrite_matcher(rewrite, RULE_ENTRY);
    if (!matcher)
        return;
    const Symbols *symbols = rewrite_symbols(rewrite);
    const Traits *traits = kernel_traits(rewrite->scratch, rewrite->module, symbols);
    rewrite->cap_is_decided = ARENA_ARRAY(rewrite->module->arena, bool, rewrite->module->functions.count);
    for (size_t i = 0; i < symbols->all.count; i++) {
        const Symbol *symbol = symbols->all.items[i];
        if (select_rules_for_kernel(rewrite, matcher, symbol))
            apply_to_kernel(&(Kernel){
                .rewrite = rewrite, .matcher = matcher, .function = symbol->definition, .traits = traits[i]});
    }
    matcher_report_near_misses(matcher, rewrite->diagnostics);
}
