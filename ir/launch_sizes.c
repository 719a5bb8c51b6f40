#include "ir/launch_sizes.h"

#include "ir/launch_bounds.h"
#include "tree/constant.h"

enum { MAX_CLUSTER_DIMENSION = 1024 }; /* far above any hardware; the product of three fits 32 bits */

Directive extent_directive(Extent extent) {
    return extent < EXTENT_CLUSTER ? DIRECTIVE_REQNTID : DIRECTIVE_REQNCTAPERCLUSTER;
}

static bool cluster_is_plausible(Dim3 cluster) {
    return cluster.size[0] <= MAX_CLUSTER_DIMENSION && cluster.size[1] <= MAX_CLUSTER_DIMENSION &&
           cluster.size[2] <= MAX_CLUSTER_DIMENSION;
}

static LaunchSize kernel_size(const Module *module, const Symbol *kernel, Extent extent) {
    const Statement *directive = function_directive(kernel->definition, extent_directive(extent));
    Dim3 shape;
    if (!directive || !directive_dimensions(module, directive, &shape))
        return (LaunchSize){.verdict = SIZE_UNSTATED, .cause = kernel->index};
    if (!(extent < EXTENT_CLUSTER ? block_within_limits(shape) : cluster_is_plausible(shape)))
        return (LaunchSize){.verdict = SIZE_BEYOND_LIMITS, .cause = kernel->index};

    unsigned component = extent % 4;
    uint64_t size = component < 3 ? shape.size[component] : 0;
    if (extent == EXTENT_CLUSTER_BLOCKS)
        size = shape.size[0] * shape.size[1] * shape.size[2];
    return (LaunchSize){.verdict = SIZE_KNOWN, .size = (uint32_t)size, .cause = kernel->index};
}

/* The only one that a function can have is .unified. */
static bool has_attribute(const Function *function) {
    for_each_operand (qualifier, &function->head)
        if (qualifier->kind == OPERAND_APPLY)
            return true;
    return false;
}

/* Why something other than a direct call in this module can enter it, or SIZE_UNREACHED. */
static SizeVerdict other_entrance(const LaunchSizes *sizes, const Symbol *function) {
    if (function->address_taken)
        return SIZE_ADDRESS_TAKEN;
    if (function->is_aliased || function->alias_of)
        return SIZE_ALIASED;
    bool visible = false;
    for_each_item (mention, &function->mentions) {
        if ((*mention)->linkage == DIRECTIVE_WEAK)
            return SIZE_WEAK;
        if (has_attribute(*mention))
            return SIZE_UNIFIED;
        visible |= (*mention)->linkage != DIRECTIVE_NONE;
    }
    if (!visible)
        return SIZE_UNREACHED;
    if (!sizes->options->whole_program)
        return SIZE_VISIBLE;
    const NameTable *shared = sizes->options->shared_names;
    bool is_shared = shared && names_find(shared, name_text(sizes->module, function->name));
    return is_shared ? SIZE_SHARED : SIZE_UNREACHED;
}

/* Takes a caller's size into its callee's, and says whether that changed. It does so twice at most. */
static bool take_in(LaunchSize *callee, LaunchSize caller) {
    if (callee->verdict > SIZE_KNOWN)
        return false;
    if (callee->verdict == SIZE_UNREACHED || caller.verdict != SIZE_KNOWN) {
        *callee = caller;
        return true;
    }
    if (callee->size == caller.size)
        return false;
    *callee = (LaunchSize){.verdict = SIZE_DISPUTED, .cause = callee->cause, .rival = caller.cause};
    return true;
}

static LaunchSize *spread_through_calls(const LaunchSizes *sizes, Extent extent) {
    size_t count = sizes->symbols->all.count, queued = 0;
    LaunchSize *result = ARENA_ARRAY(sizes->arena, LaunchSize, count);
    uint32_t *queue = arena_alloc(sizes->arena, 2 * count * sizeof *queue);
    for (uint32_t i = 0; i < count; i++) {
        const Symbol *symbol = sizes->symbols->all.items[i];
        if (!symbol->definition)
            continue;
        result[i] = symbol->is_kernel ? kernel_size(sizes->module, symbol, extent)
                                      : (LaunchSize){.verdict = other_entrance(sizes, symbol), .cause = i};
        if (result[i].verdict != SIZE_UNREACHED)
            queue[queued++] = i;
    }
    for (size_t next = 0; next < queued; next++)
        for_each_item (call, &sizes->symbols->all.items[queue[next]]->references.calls)
            if (call->callee && !call->callee->is_kernel &&
                take_in(&result[call->callee->index], result[queue[next]]))
                queue[queued++] = call->callee->index;
    return result;
}

LaunchSize launch_size(LaunchSizes *sizes, const Symbol *symbol, Extent extent) {
    if (symbol->is_kernel)
        return kernel_size(sizes->module, symbol, extent);
    if (!sizes->by_symbol[extent])
        sizes->by_symbol[extent] = spread_through_calls(sizes, extent);
    return sizes->by_symbol[extent][symbol->index];
}
