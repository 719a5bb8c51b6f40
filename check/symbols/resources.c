/* Whether parameters, constants and static shared memory fit in their spaces. */
#include "check/symbols/verifier.h"

#include <inttypes.h>

enum {
    PARAMETER_BYTES = 32764,
    CONSTANT_BYTES = 64 << 10,
    SHARED_BYTES = 48 << 10,
    /* With an "a" target. */
    LARGE_SHARED_BYTES = 227 << 10,
    LARGE_SHARED_BYTES_OF_SM_12X = 99 << 10,
    LARGEST_NAMED = 3,
    /* Calls and variables that are followed in one module. Past it, kernels count only their own. */
    MOST_STEPS = 20000000,
};

typedef struct {
    uint64_t bytes;
    const Operand *name;
} Share;

typedef struct {
    uint64_t bytes;
    Share largest[LARGEST_NAMED];
} Total;

static void add_share(Total *total, Share share) {
    total->bytes = add_bytes(total->bytes, share.bytes);
    for (size_t i = 0; i < LARGEST_NAMED; i++) {
        if (share.bytes > total->largest[i].bytes) {
            Share smaller = total->largest[i];
            total->largest[i] = share;
            share = smaller;
        }
    }
}

/* Of an array with no size. If it has several dimensions, this may be too few. */
static uint64_t bytes_listed(const Module *module, const Variable *variable) {
    uint64_t count = 0;
    for_each_child (item, variable->declarator.initializer) {
        count++;
        for (uint32_t at = item->span.start; item->kind == OPERAND_NUMBERS && at < item->span.end; at++)
            count += module->source->text[at] == ',';
    }
    return count * (variable->declaration.bits / 8) * variable->declaration.lanes;
}

/* ptxas packs these as it likes, so padding is not counted. What is .extern may be another module's. */
static void add_holding(const Verifier *verifier, Total *total, Holding holding) {
    Variable variable = variable_read(verifier->module, holding.statement, holding.declarator);
    if (variable.declaration.linkage == DIRECTIVE_EXTERN)
        return;
    if (variable_is_unsized(&variable) && variable.declarator.initializer)
        variable.bytes = bytes_listed(verifier->module, &variable);
    add_share(total, (Share){variable.bytes, variable.declarator.name});
}

static void name_largest(Verifier *verifier, Diagnostic *diagnostic, const Total *total) {
    for (const Share *share = total->largest; share < total->largest + LARGEST_NAMED && share->bytes; share++)
        explain(verifier, diagnostic, share->name->span, "'%.*s' takes %" PRIu64 " byte%s",
                LEAF_ARG(verifier, share->name), share->bytes, share->bytes == 1 ? "" : "s");
}

static DiagnosticKind kind_of_excess(const Verifier *verifier) {
    return verifier->is_newer ? DIAGNOSTIC_NEWER_PTX : DIAGNOSTIC_RESOURCES;
}

/* The lower limit of older headers is a gate. */
static void check_parameters(Verifier *verifier, const Function *kernel) {
    if (verifier->demands[kernel->index].most_parameter_bytes <= PARAMETER_BYTES)
        return;
    Total total = {0};
    for_each_statement (parameter, &kernel->parameters) {
        Variable variable = variable_of_parameter(verifier->module, parameter);
        if (variable.alignment && total.bytes % variable.alignment)
            total.bytes = add_bytes(total.bytes, variable.alignment - total.bytes % variable.alignment);
        add_share(&total, (Share){variable.bytes, variable.declarator.name});
    }
    if (total.bytes > PARAMETER_BYTES)
        name_largest(verifier,
                     report(verifier->rewrite, kind_of_excess(verifier), kernel->name_span,
                            "'%.*s' has %" PRIu64
                            " bytes of parameters, and a kernel can have %d; pass a pointer to the largest",
                            NAME_ARG(verifier, kernel->name), total.bytes, PARAMETER_BYTES),
                     &total);
}

static void check_constants(Verifier *verifier) {
    Total total = {0};
    const Operand *first_over = NULL;
    for_each_item (holding, &verifier->constants) {
        add_holding(verifier, &total, *holding);
        if (total.bytes > CONSTANT_BYTES && !first_over)
            first_over = declarator_name(holding->declarator);
    }
    if (first_over)
        name_largest(verifier,
                     report(verifier->rewrite, kind_of_excess(verifier), first_over->span,
                            "this module has %" PRIu64
                            " bytes in .const, and can have %d; move the largest to .global",
                            total.bytes, CONSTANT_BYTES),
                     &total);
}

typedef struct {
    Verifier *verifier;
    const Function *
        *reached_by; /* by NameId: the last kernel that came to that function, or variable of the module */
    VECTOR(const Function *) waiting;
    size_t steps;
} Reach;

static bool is_new_to(Reach *reach, const Function *kernel, NameId name) {
    bool is_new = reach->reached_by[name] != kernel;
    reach->reached_by[name] = kernel;
    reach->steps++;
    return is_new;
}

/* Indirect calls are not followed. */
static Total shared_of(Reach *reach, const Function *kernel) {
    Verifier *verifier = reach->verifier;
    const StatementList *top = &verifier->module->top;
    Total total = {0};
    VECTOR_PUSH(verifier->arena, &reach->waiting, kernel);
    while (reach->waiting.count) {
        const Demand *demand = &verifier->demands[reach->waiting.items[--reach->waiting.count]->index];
        for_each_item (holding, &demand->shared) {
            bool is_of_module =
                holding->statement >= top->items && holding->statement < top->items + top->count;
            if (is_new_to(reach, kernel, declarator_name(holding->declarator)->value) || !is_of_module)
                add_holding(verifier, &total, *holding);
        }
        for_each_item (callee, &demand->callees)
            if (reach->steps < MOST_STEPS && is_new_to(reach, kernel, *callee))
                VECTOR_PUSH(verifier->arena, &reach->waiting,
                            table_meanings(verifier->table, *callee)->function->statement->function);
    }
    return total;
}

/* Only ever a warning: with -c ptxas takes any amount, and leaves it to the link. */
static void check_shared(Reach *reach, const Function *kernel) {
    Verifier *verifier = reach->verifier;
    Target target = module_stretch_at(verifier->module, kernel->span.start)->target;
    int limit = target.suffix != 'a'       ? SHARED_BYTES
                : target.number / 10 == 12 ? LARGE_SHARED_BYTES_OF_SM_12X
                                           : LARGE_SHARED_BYTES;
    Total total = shared_of(reach, kernel);
    if (total.bytes > (uint64_t)limit)
        name_largest(verifier,
                     warn(verifier, DIAGNOSTIC_RESOURCES, kernel->name_span,
                          "'%.*s' has %" PRIu64 " bytes of static shared memory, and %s allows %d; %s",
                          NAME_ARG(verifier, kernel->name), total.bytes, target_name(target).text, limit,
                          target.suffix != 'a' && total.bytes <= LARGE_SHARED_BYTES
                              ? "make it dynamic (.extern), or assemble for an 'a' target such as sm_90a"
                              : "use less"),
                     &total);
}

void check_resources(Verifier *verifier) {
    Module *module = verifier->module;
    Reach reach = {verifier, .reached_by = ARENA_ARRAY(verifier->arena, const Function *,
                                                       names_count(&module->names) + 1)};
    check_constants(verifier);
    for_each_item (function, &module->functions) {
        if ((*function)->kind == FUNCTION_KERNEL && (*function)->has_body) {
            check_parameters(verifier, *function);
            check_shared(&reach, *function);
        }
    }
}
