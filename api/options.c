#include "api/pipeline.h"

#include "base/spelling.h"

static const struct {
    const char *name;
    unsigned passes;
} pass_names[] = {
#define NAMED_PASS(name, bit, wanted) {#name, PASS_##bit},
#include "step/steps.def"
};

static const char *all_pass_names(Arena *arena) {
    Buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(pass_names); i++) {
        const char *separator = i + 1 < COUNT_OF(pass_names) ? ", " : " and ";
        buffer_format(arena, &list, "%s%s", i ? separator : "", pass_names[i].name);
    }
    return buffer_text(arena, &list).data;
}

static const char *add_pass(Arena *arena, unsigned *passes, Text name) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(pass_names); i++) {
        if (text_is(name, pass_names[i].name)) {
            *passes |= pass_names[i].passes;
            return NULL;
        }
        suggestion_offer(&suggestion, pass_names[i].name);
    }
    return arena_format(arena, "no pass is named '%.*s'%s", TEXT_ARG(name),
                        suggestion.best ? suggestion_phrase(arena, &suggestion)
                                        : arena_format(arena, "; the passes are %s", all_pass_names(arena)));
}

static const char *set_passes(Arena *arena, RewriteOptions *options, const char *list) {
    static const char separators[] = ", ";
    unsigned passes = 0;
    while (*(list += strspn(list, separators))) {
        Text name = {list, strcspn(list, separators)};
        const char *problem = add_pass(arena, &passes, name);
        if (problem)
            return problem;
        list += name.length;
    }
    options->passes = passes;
    return NULL;
}

static const char *set_version(Arena *arena, RewriteOptions *options, const char *version) {
    bool lowest = !strcmp(version, "min");
    Version parsed = 0;
    if (!lowest && !(version_parse(text_of(version), &parsed) && version_may_exist(parsed)))
        return arena_format(arena, "'%s' is not a version of PTX; give 'min' or one of %s", version,
                            known_versions_text(arena));
    options->minimize_version = lowest;
    options->set_version = parsed;
    return NULL;
}

static const char *set_target(Arena *arena, RewriteOptions *options, const char *target) {
    Target parsed;
    if (!target_parse(text_of(target), &parsed) || !target_may_exist(parsed))
        return arena_format(arena, "'%s' is not a target; give one of %s", target, known_targets_text(arena));
    options->set_target = parsed;
    return NULL;
}

static const char *apply_warning_flag(Arena *arena, RewriteOptions *options, const char *flag) {
    return policy_apply_flag(arena, &options->policy, flag);
}

static const struct {
    const char *name;
    size_t field;
} switches[] = {
    {"--raise-version", offsetof(RewriteOptions, raise_version)},
    {"--whole-program", offsetof(RewriteOptions, whole_program)},
    {"--fold-clusters", offsetof(RewriteOptions, fold_clusters)},
    {"--strip-debug", offsetof(RewriteOptions, strip_debug)},
    {"--profile-generate", offsetof(RewriteOptions, profile_generate)},
    {"--remarks", offsetof(RewriteOptions, policy.remarks)},
};

static const struct {
    const char *prefix;
    const char *(*apply)(Arena *arena, RewriteOptions *options, const char *value);
} settings[] = {
    {"--passes=", set_passes},
    {"--set-version=", set_version},
    {"--set-target=", set_target},
    {"-W", apply_warning_flag},
};

const char *options_set(Arena *arena, RewriteOptions *options, const char *option) {
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!strcmp(option, switches[i].name)) {
            *(bool *)((char *)options + switches[i].field) = true;
            return NULL;
        }
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (text_starts_with(text_of(option), text_of(settings[i].prefix)))
            return settings[i].apply(arena, options, option + strlen(settings[i].prefix));
    return arena_format(arena, "the library has no option '%s'; ptxrw.h lists those it has", option);
}

const char *options_conflict(const RewriteOptions *options) {
    if (options->set_version && options->raise_version)
        return "--set-version=X.Y fixes the version, and --raise-version would change it; give one of them";
    return NULL;
}
