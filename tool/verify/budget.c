#include "tool/verify/budget.h"

#include "contract/demangle.h"

/* The figures that a budget covers. */
static const char *const units[] = {[FIGURE_REGISTERS] = "registers",
                                    [FIGURE_SPILL_STORES] = "bytes of spill stores",
                                    [FIGURE_SPILL_LOADS] = "bytes of spill loads"};

/* Each function is kept under its module's name, and again under this one, for modules that have moved. */
static const char any_module[] = "";

static Text key_of(Arena *arena, const char *module, Target architecture) {
    return text_of(arena_format(arena, "%s %s", target_name(architecture).text, module));
}

static void add_under(Arena *arena, Baseline *baseline, Text key, FunctionUsage function) {
    NameId id = names_intern(arena, &baseline->keys, key);
    if (id > baseline->usages.count)
        VECTOR_PUSH(arena, &baseline->usages, (Usage){0});
    VECTOR_PUSH(arena, &baseline->usages.items[id - 1], function);
}

void baseline_add(Arena *arena, Baseline *baseline, const char *module, Target architecture,
                  FunctionUsage function) {
    function.name = name_without_directory(arena, text_of(function.name)).data;
    add_under(arena, baseline, key_of(arena, module, architecture), function);
    add_under(arena, baseline, key_of(arena, any_module, architecture), function);
}

void baseline_settle(Baseline *baseline) {
    for_each_item (usage, &baseline->usages)
        usage_settle(usage);
}

static Usage earlier_usage(const Baseline *baseline, const Spending *spending) {
    const char *modules[] = {spending->module->source->name, any_module};
    for (size_t i = 0; baseline && i < COUNT_OF(modules); i++) {
        NameId id =
            names_find(&baseline->keys, key_of(spending->scratch, modules[i], spending->architecture));
        if (id)
            return baseline->usages.items[id - 1];
    }
    return (Usage){0};
}

/* ptxas also lists routines of its own, which stand nowhere in the module. */
static Location place_of(const Spending *spending, const char *name) {
    const Module *module = spending->module;
    const Symbol *symbol = symbols_find(spending->symbols, names_find(&module->names, text_of(name)));
    return symbol && symbol->definition ? source_locate(module->source, symbol->definition->name_span)
                                        : IN_FILE(module->source->name);
}

static void report_excess(const Spending *spending, const FunctionUsage *function, Figure figure,
                          const char *limit, Diagnostics *diagnostics) {
    diagnose(diagnostics, DIAGNOSTIC_BUDGET, place_of(spending, function->name), "'%s' has %u %s on %s, %s",
             function->name, function->figures[figure], units[figure],
             target_name(spending->architecture).text, limit);
}

static void check_function(const Budget *budget, const Spending *spending, const FunctionUsage *function,
                           const FunctionUsage *earlier, Diagnostics *diagnostics) {
    for (Figure figure = 0; figure < COUNT_OF(units); figure++) {
        bool is_spill = figure != FIGURE_REGISTERS;
        uint32_t limit = is_spill ? budget->max_spill : budget->max_registers;
        if (function->figures[figure] > limit)
            report_excess(spending, function, figure,
                          arena_format(spending->scratch, "and --max-%s allows %u",
                                       is_spill ? "spill" : "registers", limit),
                          diagnostics);
        bool was_measured = earlier && (is_spill || earlier->figures[figure]);
        if (was_measured && function->figures[figure] > earlier->figures[figure])
            report_excess(spending, function, figure,
                          arena_format(spending->scratch,
                                       "up from %u in %s; if that is meant, renew the baseline",
                                       earlier->figures[figure], budget->baseline->path),
                          diagnostics);
    }
}

void budget_check(const Budget *budget, const Spending *spending, Diagnostics *diagnostics) {
    Usage before = earlier_usage(budget->baseline, spending);
    bool was_compared = false;
    for_each_item (function, spending->usage) {
        const FunctionUsage *earlier =
            usage_find(&before, name_without_directory(spending->scratch, text_of(function->name)).data);
        was_compared |= earlier != NULL;
        check_function(budget, spending, function, earlier, diagnostics);
    }
    if (budget->baseline && spending->usage->count && !was_compared)
        diagnose_as(
            diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, IN_FILE(spending->module->source->name),
            "%s has none of this module's functions on %s, so nothing was compared; renew the baseline",
            budget->baseline->path, target_name(spending->architecture).text);
}
