#include "tool/toolchain/dependencies.h"

static Text escaped_for_make(Arena *arena, const char *path) {
    Buffer out = {0};
    for (; *path; path++) {
        if (strchr(" \t#$:", *path))
            buffer_append(arena, &out, *path == '$' ? TEXT("$") : TEXT("\\"));
        buffer_append(arena, &out, (Text){path, 1});
    }
    return buffer_text(arena, &out);
}

/* Up to the first line end that no backslash continues. */
static Text first_rule(Text rules) {
    size_t end = 0;
    while (end < rules.length && (rules.data[end] != '\n' || (end && rules.data[end - 1] == '\\')))
        end++;
    return (Text){rules.data, end};
}

static bool has_word(Text rule, Text word) {
    for (size_t at = 1; at + word.length <= rule.length; at++) {
        size_t end = at + word.length;
        if (rule.data[at - 1] == ' ' && text_starts_with(text_after(rule, at), word) &&
            (end == rule.length || rule.data[end] == ' '))
            return true;
    }
    return false;
}

Text dependencies_add(Arena *arena, Text rules, const char *path) {
    Text word = escaped_for_make(arena, path);
    Buffer out = {0};
    bool added = false;
    bool has_empty_rules = false;
    while (rules.length) {
        Text rule = first_rule(rules);
        bool is_empty = text_ends_with(text_trimmed(rule), TEXT(":"));
        has_empty_rules |= is_empty;
        buffer_append(arena, &out, rule);
        if (!is_empty && memchr(rule.data, ':', rule.length) && !has_word(rule, word)) {
            buffer_format(arena, &out, " \\\n    %s", word.data);
            added = true;
        }
        buffer_append(arena, &out, TEXT("\n"));
        rules = text_after(rules, rule.length + (rule.length < rules.length));
    }
    if (added && has_empty_rules)
        buffer_format(arena, &out, "\n%s:\n", word.data);
    return buffer_text(arena, &out);
}
