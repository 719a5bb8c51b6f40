#include "contract/matcher.h"

#include "contract/demangle.h"
#include "contract/store.h"

#include <stdlib.h>

/* Of the rules with one selector, the last, and the last that has each setting. */
typedef struct {
    const Rule *last, *rules[SETTING_COUNT];
} Candidates;

struct Matcher {
    Arena *arena, *spellings;
    const RuleSet *set;
    RuleUse *uses;
    Target target;
    bool globs;
    PatternSearch search, loose;
    const char **better; /* by pattern: one that fits a name which it just missed, or NULL */
    bool *has_fitted;    /* by pattern */
    VECTOR(Candidates) selected;
};

Matcher *matcher_new(Arena *arena, const Contract *contract, RuleKind kind, RuleUse *uses) {
    if (!contract->sets[kind].last_rules.count)
        return NULL;
    Matcher *matcher = ARENA_NEW(arena, Matcher);
    matcher->arena = matcher->search.arena = matcher->loose.arena = arena;
    matcher->spellings = arena_child(arena);
    matcher->set = &contract->sets[kind];
    matcher->uses = uses;
    matcher->better = ARENA_ARRAY(arena, const char *, matcher->set->patterns.count);
    matcher->has_fitted = ARENA_ARRAY(arena, bool, matcher->set->patterns.count);
    for_each_item (rule, &matcher->set->rules)
        uses[(*rule)->number] |= USE_SOUGHT;
    return matcher;
}

void matcher_set_target(Matcher *matcher, Target target) {
    matcher->target = target;
}

void matcher_start(Matcher *matcher, bool globs) {
    matcher->globs = globs;
    patterns_start(&matcher->set->patterns, &matcher->search);
    if (!globs)
        matcher->search.found.count = 0;
}

static void try_spelling(Matcher *matcher, Text spelling, bool globs) {
    if (!spelling.length)
        return;
    patterns_find_literal(&matcher->set->patterns, &matcher->search, spelling);
    if (globs)
        patterns_find_globs(&matcher->set->patterns, &matcher->search, spelling);
}

/* The full name of a template starts with its result, which people leave out. Empty if it has none. */
static Text without_result(Arena *arena, Text full, Text brief) {
    if (!full.length || !brief.length)
        return (Text){0};
    const char *at = strstr(full.data, arena_format(arena, " %s(", brief.data));
    return at ? text_of(at + 1) : (Text){0};
}

static void try_forms(Matcher *matcher, Text brief, Text full, bool globs) {
    try_spelling(matcher, brief, globs);
    try_spelling(matcher, full, globs);
    try_spelling(matcher, without_result(matcher->spellings, full, brief), globs);
}

static void note_near_misses(Matcher *matcher, Text brief) {
    if (!brief.length || !strpbrk(brief.data, "<("))
        return;
    const Patterns *patterns = &matcher->set->patterns;
    Text bare = bare_name(matcher->spellings, brief);
    patterns_start(patterns, &matcher->loose);
    patterns_find_literal(patterns, &matcher->loose, bare);
    patterns_find_globs(patterns, &matcher->loose, bare);
    for_each_item (pattern, &matcher->loose.found)
        if (!matcher->better[*pattern])
            matcher->better[*pattern] = with_any_arguments(matcher->arena, brief).data;
}

static void try_demangled(Matcher *matcher, Text name, bool globs) {
    Arena *arena = matcher->spellings;
    Text brief = demangle(arena, name, false), full = demangle(arena, name, true);
    try_forms(matcher, brief, full, globs);
    Text as_in_source = without_internal_scope(arena, full);
    if (as_in_source.length != full.length)
        try_forms(matcher, without_internal_scope(arena, brief), as_in_source, globs);
    if (globs)
        note_near_misses(matcher, without_internal_scope(arena, brief));
}

bool matcher_add_name(Matcher *matcher, Text name, bool is_kernel) {
    const Patterns *patterns = &matcher->set->patterns;
    if (patterns->literal_ids.count || (matcher->globs && patterns->glob_ids.count)) {
        Text origin = is_kernel ? name : name_origin(matcher->spellings, name);
        try_spelling(matcher, origin, matcher->globs);
        try_demangled(matcher, origin, matcher->globs);
        if (!text_equals(origin, name)) {
            try_spelling(matcher, name, matcher->globs);
            /* The words of "virtual thunk to" are no part of a name, so no glob sees them. */
            try_demangled(matcher, name, false);
        }
        arena_reset(matcher->spellings);
    }
    for_each_item (pattern, &matcher->search.found)
        matcher->has_fitted[*pattern] = true;
    return matcher->search.found.count;
}

bool matcher_needs_signature(const Matcher *matcher) {
    return matcher->search.found.count && names_count(&matcher->set->signatures);
}

static void select_rules(Matcher *matcher, Selector selector) {
    NameId id = names_find(&matcher->set->selectors, selector_key(&selector));
    if (!id)
        return;
    const Rule *last = matcher->set->last_rules.items[id - 1];
    for (const Rule *rule = last; rule && !(matcher->uses[rule->number] & USE_MATCHED); rule = rule->previous)
        matcher->uses[rule->number] |= USE_MATCHED;
    Candidates candidates = {.last = last};
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        candidates.rules[setting] = rule_with(last, setting);
    VECTOR_PUSH(matcher->arena, &matcher->selected, candidates);
}

/* With no .target, with the number alone, and with the suffix too. */
static void select_for_targets(Matcher *matcher, PatternId pattern, NameId signature, uint32_t index) {
    Target target = matcher->target, plain = {.number = target.number};
    select_rules(matcher, (Selector){pattern, signature, index, 0});
    if (target.number)
        select_rules(matcher, (Selector){pattern, signature, index, target_key(plain)});
    if (target.suffix)
        select_rules(matcher, (Selector){pattern, signature, index, target_key(target)});
}

void matcher_select(Matcher *matcher, Text signature, uint32_t index) {
    NameId known = signature.length ? names_find(&matcher->set->signatures, signature) : NO_NAME;
    matcher->selected.count = 0;
    for_each_item (pattern, &matcher->search.found) {
        select_for_targets(matcher, *pattern, NO_NAME, ANY_INDEX);
        if (known)
            select_for_targets(matcher, *pattern, known, ANY_INDEX);
        if (index != ANY_INDEX)
            select_for_targets(matcher, *pattern, NO_NAME, index);
        if (known && index != ANY_INDEX)
            select_for_targets(matcher, *pattern, known, index);
    }
}

const Rule *matcher_winner(const Matcher *matcher, Setting setting) {
    const Rule *winner = NULL;
    for_each_item (candidates, &matcher->selected) {
        const Rule *rule = candidates->rules[setting];
        if (rule && (!winner || rule->number > winner->number))
            winner = rule;
    }
    return winner;
}

void matcher_pass_over(Matcher *matcher, const Rule *rule, Setting setting) {
    for_each_item (candidates, &matcher->selected)
        if (candidates->rules[setting] == rule)
            candidates->rules[setting] = rule->overridden[setting];
}

static int by_number(const void *a, const void *b) {
    size_t first = (*(const Rule *const *)a)->number, second = (*(const Rule *const *)b)->number;
    return (first > second) - (first < second);
}

Rules matcher_selected(const Matcher *matcher, Arena *arena) {
    Rules rules = {0};
    for_each_item (candidates, &matcher->selected)
        for (const Rule *rule = candidates->last; rule; rule = rule->previous)
            VECTOR_PUSH(arena, &rules, rule);
    if (rules.count)
        qsort(rules.items, rules.count, sizeof(const Rule *), by_number);
    return rules;
}

void matcher_report_near_misses(Matcher *matcher, Diagnostics *diagnostics) {
    for_each_item (item, &matcher->set->rules) {
        const Rule *rule = *item;
        const char *better = matcher->better[rule->pattern_id];
        if (!better || matcher->has_fitted[rule->pattern_id] || matcher->uses[rule->number] & USE_EXPLAINED)
            continue;
        matcher->uses[rule->number] |= USE_EXPLAINED;
        diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, rule->location, "'%s' misses %s; write %s",
                 rule->pattern.data,
                 strchr(better, '<') ? "every instance of a template, whose arguments are part of its name"
                                     : "a name in an anonymous namespace",
                 better);
    }
}
