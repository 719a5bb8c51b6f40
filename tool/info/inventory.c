#include "tool/info/inventory.h"

#include "check/abi/signature.h"
#include "check/gates/requirements.h"
#include "tree/constant.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Module *module;
    Inventory *inventory;
    uint32_t *calls_through; /* by Function.index */
    Analyser *analyser;
} Taker;

static const char *copy_name(const Taker *taker, NameId name) {
    return arena_string(taker->arena, name_text(taker->module, name));
}

static ListedSetting read_setting(const Taker *taker, const Statement *statement) {
    ListedSetting setting = {.directive = statement->name};
    for_each_operand (operand, statement) {
        uint64_t value;
        if (operand_integer(taker->module, operand, &value))
            VECTOR_PUSH(taker->arena, &setting.values, value);
    }
    return setting;
}

static Header read_header(const Taker *taker, const Function *function, const char *name) {
    Header header = {.name = name,
                     .line = source_locate(taker->module->source, function->name_span).line,
                     .signature = arena_string(
                         taker->arena, function_signature(taker->module->arena, taker->module, function))};
    for (Directive directive = 0; function->directives.count && directive < DIRECTIVE_COUNT; directive++) {
        DirectiveShape shape = directive_shape(directive);
        const Statement *statement =
            shape == SHAPE_FLAG || shape == SHAPE_COUNTS ? function_directive(function, directive) : NULL;
        if (statement)
            VECTOR_PUSH(taker->arena, &header.settings, read_setting(taker, statement));
    }
    return header;
}

static void add_prototypes(const Taker *taker, const References *references, const char *owner) {
    for_each_item (call, &references->calls)
        if (call->prototype)
            taker->calls_through[call->prototype->index]++;
    for (uint32_t i = 0; i < references->prototypes.count; i++) {
        const Function *prototype = references->prototypes.items[i];
        ListedPrototype listed = {read_header(taker, prototype, owner), i,
                                  taker->calls_through[prototype->index]};
        VECTOR_PUSH(taker->arena, &taker->inventory->prototypes, listed);
    }
}

static ParameterUses list_parameters(const Taker *taker, const Symbol *symbol) {
    if (!symbol->is_kernel || !symbol->definition)
        return (ParameterUses){0};
    ParameterUses uses = parameter_uses(taker->arena, taker->analyser, symbol->definition);
    if (uses.count)
        qsort(uses.items, uses.count, sizeof *uses.items, parameter_use_compare_places);
    return uses;
}

static void add_function(const Taker *taker, const Symbol *symbol, BlockSizeUse block_size) {
    const Function *function = symbol->definition ? symbol->definition : symbol->mentions.items[0];
    ListedFunction listed = {
        .header = read_header(taker, function, copy_name(taker, symbol->name)),
        .is_kernel = symbol->is_kernel,
        .is_defined = symbol->definition || symbol->alias_of,
        .address_taken = symbol->address_taken,
        .linkage = symbol->linkage,
        .alias_of = symbol->alias_of ? copy_name(taker, symbol->alias_of->name) : NULL,
        .block_size = block_size,
        .parameters = list_parameters(taker, symbol),
    };
    VECTOR_PUSH(taker->arena, &taker->inventory->functions, listed);
    add_prototypes(taker, &symbol->references, listed.header.name);
}

static ListedReason copy_reason(const Taker *taker, Reason reason) {
    if (!reason.feature)
        return (ListedReason){0};
    return (ListedReason){arena_string(taker->arena, text_of(reason.feature)),
                          source_locate(taker->module->source, reason.span).line};
}

Inventory *inventory_take(Arena *arena, Module *module) {
    Arena *scratch = module->arena;
    Analyser analyser = analyser_new(scratch, module);
    Taker taker = {arena, module, ARENA_NEW(arena, Inventory),
                   ARENA_ARRAY(scratch, uint32_t, module->functions.count + 1), &analyser};
    const Symbols *symbols = symbols_collect(scratch, module);
    Requirements requirements = module_requirements(scratch, module, symbols);
    *taker.inventory = (Inventory){.lowest_version = requirements.version,
                                   .lowest_target = requirements.target,
                                   .version_reason = copy_reason(&taker, requirements.version_reason),
                                   .target_reason = copy_reason(&taker, requirements.target_reason),
                                   .unknown = copy_reason(&taker, requirements.unknown)};
    const BlockSizeUse *uses = block_size_uses(scratch, module, symbols);
    for_each_item (symbol, &symbols->all)
        if ((*symbol)->mentions.count)
            add_function(&taker, *symbol, uses[(*symbol)->index]);
    return taker.inventory;
}
