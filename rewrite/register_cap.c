#include "rewrite/register_cap.h"

#include "ir/kernel_traits.h"
#include "ir/launch_bounds.h"
#include "ir/own_names.h"
#include "rewrite/apply_rule.h"
#include "tree/edit.h"

#include <inttypes.h>

/* ptxas needs some registers beside those of one instruction, or those that a call preserves. With more than
 * these, it can fail under a cap of 64 instead of spilling. */
enum { MOST_AT_ONCE = 40 };

/* What a function is, or can call. */
enum { NEEDS_MANY = 1, COMPILED_APART = 2 };

struct RegisterCaps {
    Rewrite *rewrite;
    const Traits *traits, *hazards; /* by symbol */
};

static bool preserves_many(const Module *module, const Function *function) {
    const Statement *directive = function_directive(function, DIRECTIVE_ABI_PRESERVE);
    uint64_t count;
    return directive && directive->node_count && operand_integer(module, directive->operands, &count) &&
           count > MOST_AT_ONCE;
}

static bool needs_many_at_once(const Module *module, const Function *function) {
    for_each_statement (statement, &function->body) {
        if (statement->kind == STATEMENT_FUNCTION && preserves_many(module, statement->function))
            return true;
        if (statement->kind == STATEMENT_INSTRUCTION && statement->node_count > MOST_AT_ONCE &&
            statement_role(module, statement) != ROLE_CALL)
            return true;
    }
    return preserves_many(module, function);
}

/* Under -c, ptxas gives as many registers as it likes to a function that other modules may call, by its name
 * or through a pointer. That holds for the direct calls of it too. */
static void note_hazards(const Rewrite *rewrite, const Symbol *symbol, Traits *hazards) {
    bool is_exposed = symbol->address_taken || (symbol->definition && symbol->linkage);
    if (rewrite->options->build_is_relocatable && !symbol->is_kernel && is_exposed)
        hazards[(symbol->alias_of ? symbol->alias_of : symbol)->index] |= COMPILED_APART;
    if (symbol->definition && needs_many_at_once(rewrite->module, symbol->definition))
        hazards[symbol->index] |= NEEDS_MANY;
}

RegisterCaps *register_caps_new(Rewrite *rewrite) {
    Arena *arena = rewrite->scratch;
    const Symbols *symbols = rewrite_symbols(rewrite);
    Traits *hazards = ARENA_ARRAY(arena, Traits, symbols->all.count + 1);
    for_each_item (symbol, &symbols->all)
        note_hazards(rewrite, *symbol, hazards);
    hazards[symbols->all.count] = rewrite->options->build_is_relocatable ? COMPILED_APART : 0;
    traits_spread(arena, symbols, hazards, true);
    RegisterCaps caps = {rewrite, kernel_traits(arena, rewrite->module, symbols), hazards};
    return arena_copy(arena, &caps, sizeof caps);
}

/* Why the kernel must not have the cap, or NULL. A block's own limit is one that the kernel met before. */
static const char *obstacle(const RegisterCaps *caps, const Symbol *kernel, CapRequest request) {
    if (caps->traits[kernel->index] & TRAIT_CALLS_OUTSIDE)
        return "it calls into another module, and a cap could fail the link";
    if (caps->hazards[kernel->index] & COMPILED_APART)
        return "it calls a function that is compiled apart from it, and a cap could fail the build";
    if (caps->traits[kernel->index] & TRAIT_SETS_MAX_REGISTERS)
        return "it reaches setmaxnreg, which can hang under a cap";
    if (caps->hazards[kernel->index] & NEEDS_MANY && !request.threads)
        return "an instruction or a call in it needs so many at once that ptxas could refuse a cap";
    return NULL;
}

static NameId marker_name(Rewrite *rewrite, uint64_t cap) {
    return module_name(rewrite->module, arena_format(rewrite->scratch, CAP_LABEL "%u", (unsigned)cap));
}

static Statement *find_marker(const Module *module, const Function *kernel) {
    for_each_statement (statement, &kernel->body)
        if (is_own_label(module, statement, CAP_LABEL))
            return statement;
    return NULL;
}

/* The count of the kernel's .maxnreg if ptxrw chose it, or 0. */
static uint64_t own_cap(Rewrite *rewrite, const Function *kernel, const Statement *directive) {
    const Statement *marker = find_marker(rewrite->module, kernel);
    uint64_t cap;
    bool is_own = marker && directive->node_count &&
                  operand_integer(rewrite->module, directive->operands, &cap) &&
                  marker->name == marker_name(rewrite, cap);
    return is_own ? cap : 0;
}

static void put(Module *module, StatementList *list, Statement *old, uint32_t index, Statement statement) {
    if (old)
        edit_replace_statement(list, old, statement);
    else
        edit_insert_before(module, list, index, statement);
    edit_finish(module, list);
}

static Statement cap_directive(Module *module, const Function *kernel, unsigned cap) {
    Operand count = make_unsigned(module, cap);
    return make_statement(module, STATEMENT_DIRECTIVE, DIRECTIVE_MAXNREG, &count, 1, kernel->name_span);
}

static void write_cap(Rewrite *rewrite, Function *kernel, unsigned cap) {
    Module *module = rewrite->module;
    put(module, &kernel->directives, function_directive(kernel, DIRECTIVE_MAXNREG), kernel->directives.count,
        cap_directive(module, kernel, cap));
    put(module, &kernel->body, find_marker(module, kernel), 1,
        make_statement(module, STATEMENT_LABEL, marker_name(rewrite, cap), NULL, 0, kernel->name_span));
    rewrite->counts.directives_inserted++;
}

static void warn(Rewrite *rewrite, const Function *kernel, unsigned cap, const char *why_not) {
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_LAUNCH_BOUNDS))
        return;
    Text name = name_text(rewrite->module, kernel->name);
    Diagnostic *warning =
        why_not
            ? report(rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, kernel->name_span,
                     "'%.*s' gets no cap on its registers, so with its versions a large block may fail to "
                     "launch: %s",
                     TEXT_ARG(name), why_not)
            : report(
                  rewrite, DIAGNOSTIC_LAUNCH_BOUNDS, kernel->name_span,
                  "'%.*s' gets .maxnreg %u, so that with its versions any block still launches; it may spill",
                  TEXT_ARG(name), cap);
    note(rewrite->diagnostics, warning, NOWHERE,
         "to decide instead, add the rule '.entry %.*s .maxnreg N', which 'ptxrw tune --profile' measures, "
         "or '.entry %.*s .maxnreg none'",
         TEXT_ARG(name), TEXT_ARG(name));
}

/* A .maxnreg from the input or a rule would let a version outgrow the only blocks that can run. */
static void lower_to_block(const RegisterCaps *caps, const Symbol *kernel, uint64_t threads) {
    Rewrite *rewrite = caps->rewrite;
    StatementList *directives = &kernel->definition->directives;
    Statement *old = function_directive(kernel->definition, DIRECTIVE_MAXNREG);
    unsigned most = block_register_limit(threads);
    uint64_t cap;
    if (!old || !old->node_count || !operand_integer(rewrite->module, old->operands, &cap) || cap <= most ||
        most == MAX_THREAD_REGISTERS || obstacle(caps, kernel, (CapRequest){.threads = threads}))
        return;
    remark(rewrite, kernel->definition->name_span,
           "'%.*s' gets .maxnreg %u and not %" PRIu64 ", with which %" PRIu64
           " threads could not be launched",
           TEXT_ARG(name_text(rewrite->module, kernel->name)), most, cap, threads);
    put(rewrite->module, directives, old, 0, cap_directive(rewrite->module, kernel->definition, most));
}

bool register_cap(RegisterCaps *caps, const Symbol *kernel, CapRequest request) {
    Rewrite *rewrite = caps->rewrite;
    Function *function = kernel->definition;
    if (request.threads)
        lower_to_block(caps, kernel, request.threads);
    if (function_directive(function, DIRECTIVE_MAXNTID) || function_directive(function, DIRECTIVE_REQNTID) ||
        kernel_cap_is_decided(rewrite, function))
        return false;
    unsigned cap = block_register_limit(request.threads ? request.threads : MAX_BLOCK_THREADS);
    if (rewrite->options->build_max_registers && rewrite->options->build_max_registers < cap)
        cap = rewrite->options->build_max_registers;
    const Statement *old = function_directive(function, DIRECTIVE_MAXNREG);
    uint64_t old_cap = old && request.revises ? own_cap(rewrite, function, old) : 0;
    if (old && (!old_cap || old_cap == cap))
        return false;
    const char *why_not = obstacle(caps, kernel, request);
    if (why_not && (old || cap == MAX_THREAD_REGISTERS || cap == rewrite->options->build_max_registers))
        return false;
    if (request.warns && (why_not || !request.threads))
        warn(rewrite, function, cap, why_not);
    if (!why_not)
        write_cap(rewrite, function, cap);
    return !why_not;
}
