#include "tool/verify/verify_report.h"

#include "tool/session/table.h"
#include "tool/verify/figure_words.h"

static const char *outcome_name(AssemblyOutcome outcome) {
    static const char *const names[] = {[ASSEMBLY_ACCEPTED] = "accepted",
                                        [ASSEMBLY_REJECTED] = "rejected",
                                        [ASSEMBLY_CRASHED] = "crashed",
                                        [ASSEMBLY_TIMED_OUT] = "timed-out"};
    return outcome < COUNT_OF(names) && names[outcome] ? names[outcome] : "unchecked";
}

static void add_rows(Table *table, const Trial *trial, bool kernels) {
    for_each_item (function, &trial->usage) {
        if (function->is_kernel != kernels)
            continue;
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            table_add(table, figure_text(table->arena, function, figure));
        table_add_name(table, function->name);
    }
}

static void print_figures(Arena *arena, Buffer *out, const Trial *trial) {
    Column columns[FIGURE_COUNT + 1] = {[FIGURE_COUNT] = {"function", false}};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        columns[figure] = (Column){figure_words[figure].heading, true};
    Table table = TABLE_OF(arena, columns);
    add_rows(&table, trial, true);
    add_rows(&table, trial, false);
    table_print(&table, "    ", out);
}

static void print_trial(Arena *arena, Buffer *out, const Trial *trial, const Verification *verification) {
    bool is_recorded = trial->source == SOURCE_CUBIN;
    bool lacks_before =
        verification->compare && trial->outcome == ASSEMBLY_ACCEPTED && !is_recorded && !trial->has_before;
    buffer_format(arena, out, "  %s%s%s: %s%s\n", target_name(trial->architecture).text,
                  trial->relocatable ? ", with -c" : "",
                  verification->assembler.front_end_only ? ", front end only" : "",
                  is_recorded ? "as the cubin records" : outcome_name(trial->outcome),
                  lacks_before ? ", though the input is not" : "");
    if (!trial->has_before)
        print_figures(arena, out, trial);
}

void verified_print(Arena *arena, Buffer *out, const Job *job, void *context) {
    const Verification *verification = context;
    const Verified *verified = job->result;
    if (verification->wants_diff) {
        if (verified && job_status(job) == STATUS_OK)
            buffer_append(arena, out, verified->diff);
        return;
    }
    buffer_format(
        arena, out, "%s%s: %s\n", job->unit->name,
        verified && verified->share.count
            ? arena_format(arena, ", part %u of %u", verified->share.index + 1, verified->share.count)
            : "",
        verdict_name(job_status(job)));
    if (verified)
        for_each_item (trial, &verified->trials)
            print_trial(arena, out, trial, verification);
}

static json_t *describe_figures(const FunctionUsage *function) {
    if (!function)
        return json_null();
    json_t *figures = json_object();
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        json_object_set_new(figures, figure_words[figure].key,
                            usage_has(function, figure) ? json_integer(function->figures[figure])
                                                        : json_null());
    return figures;
}

static json_t *describe_trial(const Trial *trial, const Verification *verification) {
    static const char *const sources[] = {
        [SOURCE_PTXAS] = "ptxas", [SOURCE_CACHE] = "cache", [SOURCE_CUBIN] = "cubin"};
    json_t *functions = json_array();
    for_each_item (function, &trial->usage) {
        json_t *entry = json_pack("{so ss}", "name", json_text(function->name), "kind",
                                  function->is_kernel ? "kernel" : "function");
        json_object_update(entry, describe_figures(function));
        if (verification->compare)
            json_object_set_new(entry, "before",
                                describe_figures(usage_find(&trial->before, function->name)));
        json_array_append_new(functions, entry);
    }
    return json_pack("{so so ss sb ss so}",                    //
                     "arch", json_target(trial->architecture), //
                     "ptxas", json_text(trial->release),       //
                     "source", sources[trial->source],         //
                     "relocatable", trial->relocatable,        //
                     "outcome", outcome_name(trial->outcome),  //
                     "functions", functions);
}

void verified_describe(const Job *job, json_t *entry, void *context) {
    const Verified *verified = job->result;
    json_t *assemblies = json_array();
    if (verified)
        for_each_item (trial, &verified->trials)
            json_array_append_new(assemblies, describe_trial(trial, context));
    if (verified && verified->share.count)
        json_object_set_new(entry, "part",
                            json_sprintf("%u/%u", verified->share.index + 1, verified->share.count));
    json_object_set_new(entry, "assemblies", assemblies);
}

ReportCases verified_cases(const Job *job) {
    const Verified *verified = job->result;
    return verified ? verified->budget_cases : (ReportCases){0};
}
