#include "tool/verify/baseline.h"

#include "base/limits.h"
#include "tool/system/file.h"
#include "tool/verify/verify_report.h"

static const char *string_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool read_function(const json_t *entry, FunctionUsage *function) {
    *function = (FunctionUsage){.name = string_in(entry, "name")};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const json_t *value = json_object_get(entry, figure_keys[figure]);
        json_int_t number = json_integer_value(value);
        bool may_lack = figure == FIGURE_REGISTERS && json_is_null(value);
        if (!(json_is_integer(value) || may_lack) || number < 0 || number > UINT32_MAX)
            return false;
        function->figures[figure] = (uint32_t)number;
    }
    return function->name != NULL;
}

static bool read_assembly(Arena *arena, Baseline *baseline, const char *module, const json_t *assembly) {
    const char *name = string_in(assembly, "arch");
    const json_t *functions = json_object_get(assembly, "functions");
    Target architecture;
    if (!module || !name || !target_parse(text_of(name), &architecture))
        return false;
    for (size_t i = 0; i < json_array_size(functions); i++) {
        FunctionUsage function;
        if (!read_function(json_array_get(functions, i), &function))
            return false;
        baseline_add(arena, baseline, module, architecture, function);
    }
    return true;
}

/* NULL, or what is wrong with it. */
static const char *read_report(Arena *arena, Baseline *baseline, Text text) {
    if (text_starts_with(text, TEXT("\xFF\xFE")) || text_starts_with(text, TEXT("\xFE\xFF")))
        return "it is UTF-16, not UTF-8";
    if (text_starts_with(text, TEXT("\xEF\xBB\xBF")))
        text = text_after(text, 3);
    json_error_t error;
    json_use_arena(arena);
    const json_t *report = json_loadb(text.data, text.length, 0, &error);
    if (!report)
        return arena_format(arena, "it is not JSON (line %d: %s)", error.line, error.text);
    if (json_integer_value(json_object_get(report, "schema")) != REPORT_SCHEMA)
        return arena_format(arena, "it is not a report of schema %d", REPORT_SCHEMA);
    const json_t *modules = json_object_get(report, "modules");
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *module = json_array_get(modules, i);
        const json_t *assemblies = json_object_get(module, "assemblies");
        for (size_t j = 0; j < json_array_size(assemblies); j++)
            if (!read_assembly(arena, baseline, string_in(module, "name"), json_array_get(assemblies, j)))
                return arena_format(arena, "modules[%zu] lacks a name, an architecture or a figure", i);
    }
    return baseline->usages.count ? NULL : "it holds no figures";
}

Baseline *baseline_read(Arena *arena, const char *path, Diagnostics *diagnostics) {
    Baseline *baseline = ARENA_NEW(arena, Baseline);
    baseline->path = path;
    Text text;
    int error = file_read(arena, path, MAX_MODULE_SIZE, &text);
    const char *fault = error ? file_error_text(error) : read_report(arena, baseline, text);
    if (fault) {
        diagnose(diagnostics, error ? DIAGNOSTIC_SYSTEM : DIAGNOSTIC_USAGE, IN_FILE(path),
                 "cannot use this baseline: %s; write one with 'ptxrw verify --json FILE', without --quick",
                 fault);
        return NULL;
    }
    baseline_settle(baseline);
    return baseline;
}
