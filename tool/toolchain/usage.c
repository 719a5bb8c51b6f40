#include "tool/toolchain/usage.h"

#include "tool/toolchain/occupancy.h"

#include <stdlib.h>

static int by_name(const void *a, const void *b) {
    return strcmp(((const FunctionUsage *)a)->name, ((const FunctionUsage *)b)->name);
}

static void keep_worse(FunctionUsage *kept, const FunctionUsage *other) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (usage_has(other, figure) &&
            (!usage_has(kept, figure) ||
             figure_is_worse(figure, other->figures[figure], kept->figures[figure])))
            usage_set(kept, figure, other->figures[figure]);
}

void usage_settle(Usage *usage) {
    if (!usage->count)
        return;
    qsort(usage->items, usage->count, sizeof(FunctionUsage), by_name);
    FunctionUsage *last = usage->items;
    for_each_item (function, usage) {
        if (by_name(last, function))
            *++last = *function;
        keep_worse(last, function);
    }
    usage->count = (size_t)(last - usage->items) + 1;
}

FunctionUsage *usage_find(const Usage *usage, const char *name) {
    FunctionUsage key = {.name = name};
    return usage->count ? bsearch(&key, usage->items, usage->count, sizeof key, by_name) : NULL;
}

Usage usage_copy(Arena *arena, const Usage *usage) {
    Usage copy = {0};
    VECTOR_RESERVE(arena, &copy, usage->count);
    for_each_item (function, usage) {
        VECTOR_PUSH(arena, &copy, *function);
        VECTOR_LAST(&copy).name = arena_string(arena, text_of(function->name));
    }
    return copy;
}

static void add_launch_figures(FunctionUsage *usage, const CubinFunction *kernel, Target architecture) {
    usage_set(usage, FIGURE_SHARED, kernel->shared);
    usage->declared_threads = kernel_declared_threads(kernel);
    usage->barriers = kernel->barriers;
    if (!kernel->registers)
        return;
    usage_set(usage, FIGURE_MAX_THREADS, kernel_max_threads(kernel, architecture));
    uint32_t percent;
    if (kernel_occupancy(kernel, architecture, &percent))
        usage_set(usage, FIGURE_OCCUPANCY, percent);
}

static FunctionUsage recorded_usage(Arena *arena, const CubinFunction *function, Target architecture) {
    FunctionUsage usage = {.name = arena_string(arena, function->name), .is_kernel = function->is_kernel};
    if (function->registers)
        usage_set(&usage, FIGURE_REGISTERS, function->registers);
    if (function->has_instructions)
        usage_set(&usage, FIGURE_INSTRUCTIONS, function->instructions);
    if (function->has_stack)
        usage_set(&usage, FIGURE_STACK, function->stack);
    if (function->has_stack && !function->stack) {
        usage_set(&usage, FIGURE_SPILL_STORES, 0);
        usage_set(&usage, FIGURE_SPILL_LOADS, 0);
    }
    if (function->is_kernel)
        add_launch_figures(&usage, function, architecture);
    return usage;
}

Usage usage_of_cubin(Arena *arena, const CubinFunctions *functions, Target architecture) {
    Usage usage = {0};
    for_each_item (function, functions)
        VECTOR_PUSH(arena, &usage, recorded_usage(arena, function, architecture));
    usage_settle(&usage);
    return usage;
}

bool usage_lost_occupancy(const FunctionUsage *before, const FunctionUsage *now, Target architecture) {
    CubinFunction alike = {.registers = before->figures[FIGURE_REGISTERS],
                           .shared = before->figures[FIGURE_SHARED],
                           .barriers = before->barriers,
                           .block = {now->declared_threads, 1, 1}};
    uint32_t percent, present = now->figures[FIGURE_OCCUPANCY];
    return usage_has(now, FIGURE_OCCUPANCY) && present < before->figures[FIGURE_OCCUPANCY] &&
           kernel_occupancy(&alike, architecture, &percent) && present < percent;
}

void usage_complete(Usage *list, const Usage *recorded) {
    for_each_item (function, list) {
        const FunctionUsage *record = usage_find(recorded, function->name);
        if (!record)
            continue;
        function->declared_threads = record->declared_threads;
        function->barriers = record->barriers;
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (usage_has(record, figure) && !usage_has(function, figure))
                usage_set(function, figure, record->figures[figure]);
    }
}
