/* --profile-generate: makes each kernel in which a version could pay print how it is launched. */
#include "rewrite/profile.h"

#include "check/abi/signature.h"
#include "check/abi/summary.h"
#include "ir/block_size_use.h"
#include "ir/body_copy.h"
#include "ir/kernel_traits.h"
#include "ir/singles.h"
#include "rewrite/profile_prologue.h"
#include "rewrite/register_cap.h"
#include "rewrite/snippet.h"
#include "tree/edit.h"

#include <stdlib.h>

enum { OLDEST_TARGET = 20, HAS_WGMMA = 1, HAS_SETMAXNREG = 2 };

typedef struct {
    Rewrite *rewrite;
    Module *module;
    const Symbols *symbols;
    Arena *scratch; /* for one kernel */
    Analyser analyser;
    RegisterCaps *caps;
    const BlockSizeUse *block_size, *grid_size;
    Traits *hazards;
    const Symbol *vprintf; /* or NULL */
    bool is_declared;      /* vprintf is, so far */
} Profiler;

static const char *obstacle_in_module(const Profiler *profiler) {
    const Module *module = profiler->module;
    if (module->address_size != 64)
        return "it needs .address_size 64";
    for_each_item (stretch, &module->stretches)
        if (stretch->target.number < OLDEST_TARGET)
            return "it needs .target sm_20 or higher";
    const Symbol *own = profiler->vprintf;
    if (own &&
        (own->definition ||
         !text_is(function_signature(profiler->scratch, module, own->mentions.items[0]), "b32(b64,b64)")))
        return "its vprintf is not the driver's";
    for_each_item (name, &module->names.texts)
        if (text_starts_with(*name, TEXT("_optix_")))
            return "OptiX launches its programs, and they may not read %tid";
    return NULL;
}

static Traits *find_hazards(Arena *arena, const Module *module, const Symbols *symbols) {
    Traits *hazards = ARENA_ARRAY(arena, Traits, symbols->all.count + 1);
    for_each_item (item, &symbols->all) {
        const Symbol *symbol = *item;
        if (!symbol->definition)
            continue;
        hazards[symbol->index] = symbol->references.sets_max_registers ? HAS_SETMAXNREG : 0;
        for_each_statement (statement, &symbol->definition->body)
            if (statement->kind == STATEMENT_INSTRUCTION &&
                text_starts_with(name_text(module, statement->name), TEXT("wgmma.")))
                hazards[symbol->index] |= HAS_WGMMA;
    }
    traits_spread(arena, symbols, hazards, true);
    return hazards;
}

/* The most valuable, in the order of the parameters. */
static ParameterUses parameters_to_print(Profiler *profiler, Function *kernel) {
    ParameterUses uses = parameter_uses(profiler->scratch, &profiler->analyser, kernel);
    if (uses.count > MAX_PRINTED_PARAMETERS)
        uses.count = MAX_PRINTED_PARAMETERS;
    if (uses.count)
        qsort(uses.items, uses.count, sizeof *uses.items, parameter_use_compare_places);
    return uses;
}

/* A declaration that the module has further on is repeated, since the two must agree. */
static void declare_vprintf(Profiler *profiler, uint32_t place, Span origin) {
    static const char usual[] =
        ".extern .func (.param .b32 func_retval0) vprintf(.param .b64 vprintf_param_0, "
        ".param .b64 vprintf_param_1);";
    Module *module = profiler->module;
    Function *function = ARENA_NEW(module->arena, Function);
    *function = profiler->vprintf ? *profiler->vprintf->mentions.items[0]
                                  : snippet_declaration(profiler->scratch, module, text_of(usual), origin);
    function->owner = NULL;
    function->span = function->name_span = origin;
    function->index = (uint32_t)module->functions.count;
    VECTOR_PUSH(module->arena, &module->functions, function);
    Statement statement = make_statement(module, STATEMENT_FUNCTION, function->name, NULL, 0, origin);
    statement.function = function;
    edit_insert_before(module, &module->top, place, statement);
    profiler->is_declared = true;

    const AbiOrigin *origins = profiler->rewrite->abi_origins;
    if (origins)
        profiler->rewrite->abi_origins =
            memcpy(ARENA_ARRAY(module->arena, AbiOrigin, module->functions.count), origins,
                   function->index * sizeof *origins);
}

static Statement string_variable(Arena *scratch, Module *module, const char *name, Text text, Span origin) {
    uint32_t bytes = (uint32_t)text.length + 1;
    const Operand head[] = {make_leaf(OPERAND_QUALIFIER, DIRECTIVE_GLOBAL),
                            make_leaf(OPERAND_QUALIFIER, DIRECTIVE_B8),
                            make_parent(OPERAND_ASSIGN, 4 + bytes),
                            make_parent(OPERAND_INDEX, 2),
                            make_leaf(OPERAND_NAME, module_name(module, name)),
                            make_unsigned(module, bytes),
                            make_parent(OPERAND_VECTOR, bytes)};
    Operand *nodes = memcpy(ARENA_ARRAY(scratch, Operand, COUNT_OF(head) + bytes), head, sizeof head);
    for (uint32_t i = 0; i < bytes; i++)
        nodes[COUNT_OF(head) + i] = make_unsigned(module, i < text.length ? (unsigned char)text.data[i] : 0);
    return make_statement(module, STATEMENT_DECLARATION, DIRECTIVE_GLOBAL, nodes, COUNT_OF(head) + bytes,
                          origin);
}

/* Its variables have no linkage, so those of modules that are linked together stay apart. */
static void instrument(Profiler *profiler, const Symbol *symbol, uint32_t place,
                       const ParameterUses *printed) {
    Arena *scratch = profiler->scratch;
    Module *module = profiler->module;
    Function *kernel = symbol->definition;
    Span origin = kernel->name_span;
    register_cap(profiler->caps, symbol, (CapRequest){0});
    Text stem = name_text(module, make_fresh_name(module, "$" PROFILE_STEM));
    Prologue prologue = profile_prologue(scratch, module, kernel, printed, stem);
    if (!profiler->is_declared)
        declare_vprintf(profiler, place, origin);
    snippet_insert(scratch, module, &module->top, place,
                   text_of(arena_format(scratch, ".global .align 8 .u64 %.*scount;", TEXT_ARG(stem))),
                   origin);
    edit_insert_before(module, &module->top, place,
                       string_variable(scratch, module, arena_format(scratch, "%.*sformat", TEXT_ARG(stem)),
                                       prologue.format, origin));
    snippet_insert(scratch, module, &kernel->body, prologue_end(module, kernel), prologue.code, origin);
    edit_finish(module, &kernel->body);
}

static const char *reason_to_leave(Profiler *profiler, const Symbol *symbol, const ParameterUses *printed) {
    if (profiler->hazards[symbol->index] & HAS_SETMAXNREG)
        return "it reaches setmaxnreg, which a call could undo";
    if (profiler->hazards[symbol->index] & HAS_WGMMA)
        return "it reaches wgmma, which ptxas would serialise beside a call";
    bool block_pays = profiler->block_size[symbol->index].divides &&
                      !function_directive(symbol->definition, DIRECTIVE_REQNTID);
    if (!printed->count && !block_pays && !profiler->grid_size[symbol->index].divides)
        return "no version of it could pay";
    return body_copy_obstacle(&profiler->analyser, symbol->definition).reason;
}

static bool visit_kernel(Profiler *profiler, const Symbol *symbol, uint32_t place) {
    Function *kernel = symbol->definition;
    if (kernel_is_profiled(profiler->module, kernel))
        return false;
    ParameterUses printed = parameters_to_print(profiler, kernel);
    const char *reason = reason_to_leave(profiler, symbol, &printed);
    Text name = name_text(profiler->module, kernel->name);
    if (reason) {
        remark(profiler->rewrite, kernel->name_span, "'%.*s' is not profiled: %s", TEXT_ARG(name), reason);
        return false;
    }
    remark(profiler->rewrite, kernel->name_span, "'%.*s' now prints its launches, with %zu of its arguments",
           TEXT_ARG(name), printed.count);
    instrument(profiler, symbol, place, &printed);
    return true;
}

static bool visit_kernels(Profiler *profiler) {
    Module *module = profiler->module;
    bool changed = false;
    for (uint32_t place = 0; place < module->top.count; place++) {
        if (module->top.items[place].kind != STATEMENT_FUNCTION)
            continue;
        const Function *function = module->top.items[place].function;
        const Symbol *symbol = symbols_find(profiler->symbols, function->name);
        profiler->is_declared |= symbol == profiler->vprintf;
        if (symbol && symbol->is_kernel && symbol->definition == function)
            changed |= visit_kernel(profiler, symbol, place);
        arena_reset(profiler->scratch);
    }
    edit_finish(module, &module->top);
    return changed;
}

bool pass_profile(Rewrite *rewrite) {
    Module *module = rewrite->module;
    const Symbols *symbols = rewrite_symbols(rewrite);
    Profiler profiler = {rewrite, module, symbols, arena_child(rewrite->scratch),
                         .vprintf = symbols_find(symbols, names_find(&module->names, TEXT("vprintf")))};
    const char *obstacle = obstacle_in_module(&profiler);
    if (obstacle) {
        report(rewrite, DIAGNOSTIC_PROFILE, module->top.items[1].span, "this module is not profiled: %s",
               obstacle);
        return false;
    }
    profiler.analyser = analyser_new(rewrite->scratch, module);
    profiler.caps = register_caps_new(rewrite);
    profiler.block_size = block_size_uses(rewrite->scratch, module, symbols);
    profiler.grid_size = grid_size_uses(rewrite->scratch, module, symbols);
    profiler.hazards = find_hazards(rewrite->scratch, module, symbols);
    return visit_kernels(&profiler);
}
