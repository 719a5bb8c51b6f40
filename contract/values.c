#include "contract/values.h"

#include "base/spelling.h"

#include <ctype.h>

static const struct {
    const char *keyword;
    Range range;
} settings[SETTING_COUNT] = {
    [SETTING_ABI_PRESERVE] = {".abi_preserve", {0, MAX_ABI_PRESERVE, 1}},
    [SETTING_ABI_PRESERVE_CONTROL] = {".abi_preserve_control", {0, MAX_ABI_PRESERVE_CONTROL, 1}},
    [SETTING_REQNTID] = {".reqntid", {1, INT32_MAX, 3}}, /* ptxas crashes on the largest */
    [SETTING_MAXNREG] = {".maxnreg", {1, UINT32_MAX, 1}},
    [SETTING_MINNCTAPERSM] = {".minnctapersm", {1, UINT32_MAX, 1}},
    [SETTING_REGISTERS] = {".registers", {0, UINT32_MAX, 1}},
    [SETTING_SPILL] = {".spill", {0, UINT32_MAX, 1}},
    [SETTING_STACK] = {".stack", {0, UINT32_MAX, 1}},
    [SETTING_SHARED] = {".shared", {0, UINT32_MAX, 1}},
    [SETTING_INSTRUCTIONS] = {".instructions", {0, UINT32_MAX, 1}},
    [SETTING_OCCUPANCY] = {".occupancy", {0, 100, 1}},
};

const char *setting_keyword(Setting setting) {
    return settings[setting].keyword;
}

static size_t leading_digits(Text text) {
    size_t length = 0;
    while (length < text.length && isdigit((unsigned char)text.data[length]))
        length++;
    return length;
}

bool read_count(Line *line, Word word, const char *keyword, Range range, uint32_t *count) {
    if (!word.text.length || leading_digits(word.text) != word.text.length)
        return line_error(line, word.span, "%s takes a count in unsigned decimal, not %s", keyword,
                          word_shown(line, word));
    if (word.text.length > 1 && word.text.data[0] == '0')
        return line_error(line, word.span, "%s would be octal in PTX; write the count with no leading zero",
                          word_shown(line, word));
    uint64_t value = 0;
    for (size_t i = 0; i < word.text.length && value <= range.highest; i++)
        value = value * 10 + (uint64_t)(word.text.data[i] - '0');
    if (value < range.lowest || value > range.highest)
        return line_error(line, word.span, "%s takes a count from %u to %u, not %s", keyword, range.lowest,
                          range.highest, word_shown(line, word));
    *count = (uint32_t)value;
    return true;
}

static bool read_named_value(Line *line, Word word, Setting setting, RuleValue *value) {
    static const char *const names[] = {
        [VALUE_KEEP] = "keep", [VALUE_NONE] = "none", [VALUE_MAXNTID] = "maxntid"};
    bool is_block = setting == SETTING_REQNTID, is_limit = setting >= (Setting)FIRST_BUDGET_SETTING;
    Suggestion suggestion = {.typed = word.text};
    ValueKind last = is_block ? VALUE_MAXNTID : VALUE_NONE;
    for (value->kind = is_limit ? VALUE_NONE : VALUE_KEEP; value->kind <= last; value->kind++) {
        if (word_is(word, names[value->kind]))
            return true;
        suggestion_offer(&suggestion, names[value->kind]);
    }
    return line_error(line, word.span, "%s takes %s%s, not %s%s", setting_keyword(setting),
                      is_block ? "one to three counts in unsigned decimal, 'maxntid'"
                               : "a count in unsigned decimal",
                      is_limit ? " or 'none'" : ", 'none' or 'keep'", word_shown(line, word),
                      suggestion_phrase(line->scratch, &suggestion));
}

bool read_counts(Line *line, Word word, const char *keyword, Range range, RuleValue *value) {
    value->kind = VALUE_COUNTS;
    while (read_count(line, word, keyword, range, &value->counts[value->length++])) {
        Line ahead = *line;
        bool comma = line_accept(&ahead, ',');
        word = line_word(&ahead);
        if (!comma && !leading_digits(word.text))
            return true;
        if (comma && !leading_digits(word.text))
            return line_error(line, ((Span){line->at, word.span.start}),
                              "no count follows this comma; remove it");
        if (value->length == range.most_counts)
            return line_error(line, word.span, "%s takes %s; remove this one", keyword,
                              range.most_counts == 1 ? "one count" : "three counts at most");
        if (!comma)
            return line_error(line, word.span, "put a comma between the counts of %s", keyword);
        *line = ahead;
    }
    return false;
}

bool read_setting(Line *line, Setting setting, RuleValue *value) {
    Word word = line_word(line);
    if (!leading_digits(word.text))
        return read_named_value(line, word, setting, value);
    return read_counts(line, word, settings[setting].keyword, settings[setting].range, value);
}

bool read_target(Line *line, Target *target) {
    Word word = line_word(line);
    char *lower = arena_string(line->scratch, word.text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return (target_parse(text_of(lower), target) && target_may_exist(*target)) ||
           line_error(line, word.span, ".target takes one target, such as sm_90 or sm_100a, not %s",
                      word_shown(line, word));
}

bool read_index(Line *line, uint32_t *index) {
    return read_count(line, line_word(line), ".index", (Range){0, ANY_INDEX - 1, 1}, index);
}

/* b32, b8[16], b8[] or an opaque type. */
static bool take_type(Text *text) {
    if (!text_take(text, TEXT("texref")) && !text_take(text, TEXT("samplerref")) &&
        !text_take(text, TEXT("surfref"))) {
        if (!text_take(text, TEXT("b")) || !leading_digits(*text))
            return false;
        *text = text_after(*text, leading_digits(*text));
    }
    if (!text_take(text, TEXT("[")))
        return true;
    *text = text_after(*text, leading_digits(*text));
    return text_take(text, TEXT("]"));
}

static bool take_types(Text *text) {
    while (take_type(text))
        if (!text_take(text, TEXT(",")))
            return true;
    return false;
}

static bool is_signature(Text text) {
    return (text_take(&text, TEXT("void")) || take_types(&text)) && text_take(&text, TEXT("(")) &&
           (text_is(text, ")") || (take_types(&text) && text_is(text, ")")));
}

bool read_signature(Line *line, Text *signature) {
    Word word = line_phrase(line);
    Buffer plain = {0};
    for (size_t i = 0; i < word.text.length; i++)
        if (!strchr(" \t.", word.text.data[i]))
            VECTOR_PUSH(line->scratch, &plain, (char)tolower((unsigned char)word.text.data[i]));
    *signature = buffer_text(line->scratch, &plain);
    return is_signature(*signature) ||
           line_error(
               line, word.span,
               ".signature takes the result and the parameters by size only, as in \"b32(b64,b8[16])\" "
               "or \"void()\", not %s",
               word_shown(line, word));
}
