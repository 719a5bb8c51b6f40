/* ptxas 13.0 to 13.3 corrupt their own memory, and often crash, when all of these hold. A kernel's launch
 * bound leaves it more than 64 registers, and it has no .maxnreg or .minnctapersm. It reaches an indirect
 * call. Some function whose address is taken, of any signature, has a contract and makes a call itself.
 * And the module is optimised, and assembled without -c. */
#include "contract/demangle.h"
#include "ir/kernel_traits.h"
#include "ir/launch_bounds.h"
#include "step/step.h"

enum { LARGEST_AFFECTED_BLOCK = 896, CALLS_INDIRECTLY = 1 };

/* What ptxas carries out by calling a routine of its own. The first row that fits decides. */
static const struct {
    const char *start, *part;
    bool is_call;
} routines[] = {
    {"call", "", true},        {"div.", ".approx", false}, {"div.", ".full", false},
    {"div.", ".f32", true},    {"div.", "32", false},      {"div.", "", true},
    {"rem.", "32", false},     {"rem.", "", true},         {"sqrt.", ".approx", false},
    {"sqrt.", "", true},       {"rcp.", ".approx", false}, {"rcp.", "", true},
    {"rsqrt.", ".ftz", false}, {"rsqrt.", ".f64", true},   {"barrier.", ".aligned", false},
    {"barrier.", "", true},    {"bar.warp.", "", true},    {"shfl.", ".sync", true},
    {"vote.", ".sync", true},  {"match.", "", true},       {"redux.", "", true},
};

static bool is_call_to_ptxas(Text opcode) {
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (text_starts_with(opcode, text_of(routines[i].start)) &&
            memmem(opcode.data, opcode.length, routines[i].part, strlen(routines[i].part)))
            return routines[i].is_call;
    return false;
}

/* The instruction by which the function calls another, if it has a contract and a pointer can reach it. */
static const Statement *risky_call(const Module *module, const Symbol *symbol) {
    const Function *function = symbol->definition;
    if (!function || !symbol->address_taken ||
        !(function_directive(function, DIRECTIVE_ABI_PRESERVE) ||
          function_directive(function, DIRECTIVE_ABI_PRESERVE_CONTROL)))
        return NULL;
    for_each_statement (statement, &function->body)
        if (statement->kind == STATEMENT_INSTRUCTION && is_call_to_ptxas(name_text(module, statement->name)))
            return statement;
    return NULL;
}

static bool has_open_budget(const Module *module, const Function *kernel) {
    const Statement *bound = function_directive(kernel, DIRECTIVE_REQNTID);
    bound = bound ? bound : function_directive(kernel, DIRECTIVE_MAXNTID);
    Dim3 block;
    return bound && directive_dimensions(module, bound, &block) &&
           block_threads(block) <= LARGEST_AFFECTED_BLOCK && !function_directive(kernel, DIRECTIVE_MAXNREG) &&
           !function_directive(kernel, DIRECTIVE_MINNCTAPERSM) &&
           !function_directive(kernel, DIRECTIVE_MAXNCTAPERSM);
}

static void report_kernel(Rewrite *rewrite, const Function *kernel, const Statement *call) {
    Text name = name_text(rewrite->module, kernel->name);
    Diagnostic *warning =
        report(rewrite, DIAGNOSTIC_ABI_CRASH, kernel->name_span,
               "without -c, ptxas 13.0 to 13.3 may crash on '%.*s': it has a launch bound, no .maxnreg or "
               ".minnctapersm, and an indirect call",
               TEXT_ARG(name));
    report_note(
        rewrite, warning, call->span,
        "the crash also needs this, which ptxas makes a call, in an address-taken function with a contract");
    note(rewrite->diagnostics, warning, NOWHERE, "to avoid it, add the rule: .entry %s .minnctapersm 1",
         exact_pattern(rewrite->scratch, name));
}

/* Without -c, ptxas refuses such a module. */
static bool needs_linking(Arena *scratch, const Module *module, const Symbols *symbols) {
    const Traits *traits = kernel_traits(scratch, module, symbols);
    for_each_item (symbol, &symbols->all)
        if ((*symbol)->is_kernel && (*symbol)->definition && traits[(*symbol)->index] & TRAIT_CALLS_OUTSIDE)
            return true;
    return false;
}

void check_abi_crash(Rewrite *rewrite) {
    const Module *module = rewrite->module;
    const Symbols *symbols = rewrite_symbols(rewrite);
    const Statement *call = NULL;
    for (size_t i = 0; i < symbols->all.count && !call; i++)
        call = risky_call(module, symbols->all.items[i]);
    if (!call || module->debug || rewrite->options->build_is_relocatable ||
        needs_linking(rewrite->scratch, module, symbols))
        return;
    Traits *indirect = ARENA_ARRAY(rewrite->scratch, Traits, symbols->all.count + 1);
    indirect[symbols->all.count] = CALLS_INDIRECTLY;
    traits_spread(rewrite->scratch, symbols, indirect, false);
    for_each_item (item, &symbols->all) {
        const Symbol *symbol = *item;
        if (symbol->is_kernel && symbol->definition && indirect[symbol->index] &&
            has_open_budget(module, symbol->definition))
            report_kernel(rewrite, symbol->definition, call);
    }
}
