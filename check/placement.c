/* Finds the directives that ptxas would refuse where they stand on a function. */
#include "contract/rule.h"
#include "step/step.h"
#include "tree/constant.h"

typedef enum { ANYWHERE, ON_KERNEL, ON_DEVICE_FUNCTION, ON_DEFINITION } Host;

typedef struct {
    Host host;
    unsigned most_counts;
    uint32_t lowest, highest;
    Directive excludes;
} Placement;

/* On a kernel a directive may be repeated, and the last one counts. */
// clang-format off
static const Placement placements[DIRECTIVE_COUNT] = {
    [DIRECTIVE_NORETURN]             = {ON_DEVICE_FUNCTION, 0, 0, 0,                        DIRECTIVE_NONE},
    [DIRECTIVE_ABI_PRESERVE]         = {ON_DEVICE_FUNCTION, 1, 0, MAX_ABI_PRESERVE,         DIRECTIVE_NONE},
    [DIRECTIVE_ABI_PRESERVE_CONTROL] = {ON_DEVICE_FUNCTION, 1, 0, MAX_ABI_PRESERVE_CONTROL, DIRECTIVE_NONE},
    [DIRECTIVE_LOCAL_MAXNREG]        = {ON_DEFINITION,      1, 1, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_LANGUAGE]             = {ON_DEFINITION,      0, 0, 0,                        DIRECTIVE_NONE},
    [DIRECTIVE_PRAGMA]               = {ON_KERNEL,          0, 0, 0,                        DIRECTIVE_NONE},
    [DIRECTIVE_EXPLICITCLUSTER]      = {ON_KERNEL,          0, 0, 0,                        DIRECTIVE_NONE},
    [DIRECTIVE_BLOCKSARECLUSTERS]    = {ON_KERNEL,          0, 0, 0,                        DIRECTIVE_NONE},
    [DIRECTIVE_MAXNREG]              = {ON_KERNEL,          1, 1, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_MINNCTAPERSM]         = {ON_KERNEL,          1, 1, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_MAXNCTAPERSM]         = {ON_KERNEL,          1, 1, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_MAXNTID]              = {ON_KERNEL,          3, 1, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_REQNTID]              = {ON_KERNEL,          3, 1, UINT32_MAX,               DIRECTIVE_MAXNTID},
    [DIRECTIVE_MAXCLUSTERRANK]       = {ON_KERNEL,          1, 0, UINT32_MAX,               DIRECTIVE_NONE},
    [DIRECTIVE_REQNCTAPERCLUSTER]    = {ON_KERNEL,          3, 0, UINT32_MAX,               DIRECTIVE_MAXCLUSTERRANK},
};
// clang-format on

/* On a device function each stands once, and none after one of a higher rank. */
static const uint8_t ranks[DIRECTIVE_COUNT] = {
    [DIRECTIVE_NORETURN] = 1,      [DIRECTIVE_ABI_PRESERVE] = 2, [DIRECTIVE_ABI_PRESERVE_CONTROL] = 2,
    [DIRECTIVE_LOCAL_MAXNREG] = 3, [DIRECTIVE_LANGUAGE] = 4,
};

/* The last statement so far of each directive on a function. */
typedef const Statement *Seen[DIRECTIVE_COUNT];

#define refuse(rewrite, statement, ...)                                                                      \
    report(rewrite, DIAGNOSTIC_PLACEMENT, statement_name_span((rewrite)->module, statement), __VA_ARGS__)

/* What is wrong with the kind of function, or NULL. */
static const char *wrong_host(const Function *function, Directive directive) {
    bool is_kernel = function->kind == FUNCTION_KERNEL;
    if (placements[directive].host == ON_KERNEL && !is_kernel)
        return "belongs on a kernel, not on a device function or prototype; remove it";
    if (placements[directive].host == ON_DEVICE_FUNCTION && is_kernel)
        return "belongs on a device function or prototype, not on a kernel; remove it";
    if (is_kernel && !function->has_body)
        return "cannot stand on a kernel's declaration; move it to the definition";
    if (placements[directive].host == ON_DEFINITION && !function->has_body)
        return "can stand only on a definition; remove it";
    if (directive == DIRECTIVE_NORETURN && function->results.count)
        return "cannot stand on a function that has a result; remove one or the other";
    return NULL;
}

static void check_counts(Rewrite *rewrite, const Statement *directive) {
    const Module *module = rewrite->module;
    Placement placement = placements[directive->name];
    const char *word = directive_spelling(directive->name);
    if (!placement.most_counts)
        return;
    uint32_t length = statement_operand_count(directive);
    if (!length || length > placement.most_counts) {
        refuse(rewrite, directive, "%s takes %s, not %u", word,
               placement.most_counts == 1 ? "one count" : "one to three counts", length);
        return;
    }
    /* A version that this release does not know may have more registers. */
    uint32_t highest = module->version > newest_version() ? UINT32_MAX : placement.highest;
    for_each_operand (operand, directive) {
        uint64_t count;
        if (operand->kind != OPERAND_INTEGER || !operand_integer(module, operand, &count) ||
            count < placement.lowest || count > highest)
            report(rewrite, DIAGNOSTIC_PLACEMENT, operand->span, "%s takes an integer literal from %u to %u",
                   word, placement.lowest, highest);
    }
}

static void check_order(Rewrite *rewrite, const Statement *directive, Seen seen) {
    if (seen[directive->name]) {
        Diagnostic *error =
            refuse(rewrite, directive, "%s is repeated; remove one", directive_spelling(directive->name));
        report_note(rewrite, error, seen[directive->name]->span, "the other is here");
        return;
    }
    for (Directive other = DIRECTIVE_NONE; other < DIRECTIVE_COUNT; other++)
        if (seen[other] && ranks[other] > ranks[directive->name]) {
            refuse(rewrite, directive, "%s must come before %s", directive_spelling(directive->name),
                   directive_spelling(other));
            return;
        }
}

static void check_company(Rewrite *rewrite, const Statement *directive, Seen seen) {
    const Statement *rival = seen[placements[directive->name].excludes];
    if (rival) {
        Diagnostic *error = refuse(rewrite, directive, "a kernel cannot have both %s and %s; remove one",
                                   directive_spelling(directive->name), directive_spelling(rival->name));
        report_note(rewrite, error, rival->span, "the other is here");
    }
    if (directive->name == DIRECTIVE_BLOCKSARECLUSTERS &&
        (!seen[DIRECTIVE_REQNTID] || !seen[DIRECTIVE_REQNCTAPERCLUSTER]))
        refuse(rewrite, directive,
               ".blocksareclusters needs both .reqntid and .reqnctapercluster on the kernel");
}

static bool has_placement(const Statement *statement) {
    return statement->kind == STATEMENT_DIRECTIVE && placements[statement->name].host != ANYWHERE;
}

static void check_function(Rewrite *rewrite, const Function *function) {
    Seen seen = {0};
    for_each_statement (directive, &function->directives) {
        if (!has_placement(directive))
            continue;
        const char *problem = wrong_host(function, directive->name);
        if (problem) {
            refuse(rewrite, directive, "%s %s", directive_spelling(directive->name), problem);
            continue;
        }
        check_counts(rewrite, directive);
        if (function->kind != FUNCTION_KERNEL)
            check_order(rewrite, directive, seen);
        seen[directive->name] = directive;
    }
    for_each_statement (directive, &function->directives)
        if (has_placement(directive) && seen[directive->name] == directive)
            check_company(rewrite, directive, seen);
}

static void check_redeclarations(Rewrite *rewrite, const Symbol *symbol) {
    const Function *with = NULL, *without = NULL;
    for_each_item (mention, &symbol->mentions)
        *(function_directive(*mention, DIRECTIVE_NORETURN) ? &with : &without) = *mention;
    if (!with || !without)
        return;
    Diagnostic *error = report(rewrite, DIAGNOSTIC_PLACEMENT, without->name_span,
                               "'%.*s' lacks .noreturn here; its declarations and definition must agree",
                               TEXT_ARG(name_text(rewrite->module, symbol->name)));
    report_note(rewrite, error, function_directive(with, DIRECTIVE_NORETURN)->span, "it has .noreturn here");
}

/* Why ptxas refuses the .alias that makes this symbol stand for another, or NULL. */
static const char *wrong_alias(const Symbol *alias) {
    const Symbol *target = alias->alias_of;
    if (alias->is_kernel || target->is_kernel)
        return "only a device function can have or be an alias";
    if (alias->definition)
        return "an alias has no body of its own";
    if (!target->definition)
        return "the function must be defined in this module, and not be an alias itself";
    if (target->linkage == DIRECTIVE_WEAK)
        return "a .weak function cannot have an alias";
    if (!function_directive(alias->mentions.items[0], DIRECTIVE_NORETURN) !=
        !function_directive(target->definition, DIRECTIVE_NORETURN))
        return "both must have .noreturn, or neither";
    return NULL;
}

void check_placement(Rewrite *rewrite) {
    const Module *module = rewrite->module;
    for_each_item (function, &module->functions)
        if ((*function)->directives.count)
            check_function(rewrite, *function);
    const Symbols *symbols = rewrite_symbols(rewrite);
    for (size_t i = 0; i < symbols->all.count; i++) {
        const Symbol *symbol = symbols->all.items[i];
        if (!symbol->is_kernel)
            check_redeclarations(rewrite, symbol);
        const char *problem = symbol->alias_of ? wrong_alias(symbol) : NULL;
        if (problem)
            report(rewrite, DIAGNOSTIC_PLACEMENT, symbol->alias_span, "'%.*s' cannot stand for '%.*s': %s",
                   TEXT_ARG(name_text(module, symbol->name)),
                   TEXT_ARG(name_text(module, symbol->alias_of->name)), problem);
    }
}
