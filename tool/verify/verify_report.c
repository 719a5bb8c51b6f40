#include "tool/verify/verify_report.h"

#include "tool/session/table.h"

const char *const figure_keys[FIGURE_COUNT] = {"registers", "spill_stores", "spill_loads", "stack"};
static const Column columns[] = {
    {"registers", true}, {"spill stores", true}, {"spill loads", true}, {"stack", true}, {"function", false}};

static const char *outcome_name(AssemblyOutcome outcome) {
    static const char *const names[] = {[ASSEMBLY_ACCEPTED] = "accepted",
                                        [ASSEMBLY_REJECTED] = "rejected",
                                        [ASSEMBLY_CRASHED] = "crashed",
                                        [ASSEMBLY_TIMED_OUT] = "timed-out"};
    return outcome < COUNT_OF(names) && names[outcome] ? names[outcome] : "unchecked";
}

static bool has_figure(const FunctionUsage *function, Figure figure) {
    return function && (figure != FIGURE_REGISTERS || function->figures[figure]);
}

static const char *figure_cell(Arena *arena, const FunctionUsage *now, const FunctionUsage *before,
                               Figure figure) {
    if (!has_figure(now, figure))
        return "";
    if (!has_figure(before, figure))
        return arena_format(arena, "%u", now->figures[figure]);
    return arena_format(arena, "%u -> %u", before->figures[figure], now->figures[figure]);
}

static void add_rows(Table *table, const Trial *trial, bool kernels) {
    for_each_item (function, &trial->usage) {
        if (function->is_kernel != kernels)
            continue;
        const FunctionUsage *before = trial->has_before ? usage_find(&trial->before, function->name) : NULL;
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            table_add(table, figure_cell(table->arena, function, before, figure));
        table_add_name(table, function->name);
    }
}

static void print_trial(Arena *arena, Buffer *out, const Trial *trial, const Verification *verification) {
    bool accepted = trial->outcome == ASSEMBLY_ACCEPTED;
    buffer_format(arena, out, "  %s%s%s: %s%s\n", target_name(trial->architecture).text,
                  trial->relocatable ? ", with -c" : "",
                  verification->assembler.front_end_only ? ", front end only" : "",
                  outcome_name(trial->outcome),
                  verification->compare && accepted && !trial->has_before ? ", though the input is not" : "");
    Table table = TABLE_OF(arena, columns);
    add_rows(&table, trial, true);
    add_rows(&table, trial, false);
    table_print(&table, "    ", out);
}

void verified_print(Arena *arena, Buffer *out, const Job *job, void *context) {
    const Verification *verification = context;
    const Verified *verified = job->result;
    if (verification->wants_diff) {
        if (verified && job_status(job) == STATUS_OK)
            buffer_append(arena, out, verified->diff);
        return;
    }
    buffer_format(arena, out, "%s: %s\n", job->unit->name, verdict_name(job_status(job)));
    if (verified)
        for_each_item (trial, &verified->trials)
            print_trial(arena, out, trial, verification);
}

static json_t *describe_figures(const FunctionUsage *function) {
    if (!function)
        return json_null();
    json_t *figures = json_object();
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        json_object_set_new(figures, figure_keys[figure],
                            has_figure(function, figure) ? json_integer(function->figures[figure])
                                                         : json_null());
    return figures;
}

static json_t *describe_trial(const Trial *trial, const Verification *verification) {
    json_t *functions = json_array();
    for_each_item (function, &trial->usage) {
        json_t *entry = json_pack("{so ss}", "name", json_text(function->name), "kind",
                                  function->is_kernel ? "kernel" : "function");
        json_object_update(entry, describe_figures(function));
        if (verification->compare)
            json_object_set_new(
                entry, "before",
                describe_figures(trial->has_before ? usage_find(&trial->before, function->name) : NULL));
        json_array_append_new(functions, entry);
    }
    return json_pack("{so ss sb ss so}",                              //
                     "arch", json_target(trial->architecture),        //
                     "ptxas", verification->assembler.ptxas->release, //
                     "relocatable", trial->relocatable,               //
                     "outcome", outcome_name(trial->outcome),         //
                     "functions", functions);
}

void verified_describe(const Job *job, json_t *entry, void *context) {
    const Verified *verified = job->result;
    json_t *assemblies = json_array();
    if (verified)
        for_each_item (trial, &verified->trials)
            json_array_append_new(assemblies, describe_trial(trial, context));
    json_object_set_new(entry, "assemblies", assemblies);
}
