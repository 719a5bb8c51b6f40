#include "tool/verify/baseline.h"

#include "base/limits.h"
#include "contract/demangle.h"
#include "tool/session/report.h"
#include "tool/system/file.h"
#include "tool/verify/figure_words.h"

struct Baseline {
    const char *path;
    NameTable keys;
    VECTOR(Usage) usages; /* of key `id` at [id - 1] */
};

/* Each function is kept under its module's name, and again under this one, for one that has moved. */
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

static void baseline_add(Arena *arena, Baseline *baseline, const char *module, Target architecture,
                         FunctionUsage function) {
    function.name = name_without_directory(arena, text_of(function.name)).data;
    add_under(arena, baseline, key_of(arena, module, architecture), function);
    add_under(arena, baseline, key_of(arena, any_module, architecture), function);
}

static const char *string_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Earlier releases wrote only the figures up to the stack. */
static bool read_function(const json_t *entry, FunctionUsage *function) {
    *function = (FunctionUsage){.name = string_in(entry, "name")};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const json_t *value = json_object_get(entry, figure_words[figure].key);
        json_int_t number = json_integer_value(value);
        if (json_is_null(value) || (!value && figure > FIGURE_STACK))
            continue;
        if (!json_is_integer(value) || number < 0 || number > UINT32_MAX)
            return false;
        usage_set(function, figure, (uint32_t)number);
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
    for_each_item (usage, &baseline->usages)
        usage_settle(usage);
    return baseline;
}

const char *baseline_path(const Baseline *baseline) {
    return baseline->path;
}

static Usage usage_under(Arena *scratch, const Baseline *baseline, const char *module, Target architecture) {
    NameId id = names_find(&baseline->keys, key_of(scratch, module, architecture));
    return id ? baseline->usages.items[id - 1] : (Usage){0};
}

/* The modules of a binary are named by number, so a name may now stand for another module. To share a
 * function with it proves nothing: each user of CUB has its EmptyKernel. */
Usage baseline_match(Arena *arena, Arena *scratch, const Baseline *baseline, const char *module,
                     Target architecture, const Usage *now) {
    Usage own = usage_under(scratch, baseline, module, architecture), matched = {0};
    Usage any = usage_under(scratch, baseline, any_module, architecture);
    for_each_item (function, now) {
        const char *name = name_without_directory(scratch, text_of(function->name)).data;
        const FunctionUsage *earlier = usage_find(&own, name);
        if (!earlier && !(earlier = usage_find(&any, name)))
            continue;
        VECTOR_PUSH(arena, &matched, *earlier);
        VECTOR_LAST(&matched).name = function->name;
    }
    return matched;
}
