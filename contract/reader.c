/* rule: KIND PATTERN (KEYWORD [=] VALUE)... [;] */
#include "base/spelling.h"
#include "contract/store.h"
#include "contract/values.h"

/* A keyword is a Setting, or one of these. */
enum { KEYWORD_SIGNATURE = SETTING_COUNT, KEYWORD_INDEX, KEYWORD_COUNT };

static const struct {
    const char *spelling, *settings, *example;
} kinds[RULE_KIND_COUNT] = {
    [RULE_FUNC] = {".func", ".abi_preserve or .abi_preserve_control", ".abi_preserve 8"},
    [RULE_CALLPROTOTYPE] = {".callprototype", ".abi_preserve or .abi_preserve_control", ".abi_preserve 8"},
    [RULE_ENTRY] = {".entry", ".reqntid, .maxnreg or .minnctapersm", ".reqntid 128"},
};

static const char *keyword_spelling(unsigned keyword) {
    if (keyword < SETTING_COUNT)
        return directive_spelling(setting_directive(keyword));
    return keyword == KEYWORD_SIGNATURE ? ".signature" : ".index";
}

static unsigned find_keyword(Word word) {
    unsigned keyword = 0;
    while (keyword < KEYWORD_COUNT && !word_is(word, keyword_spelling(keyword)))
        keyword++;
    return keyword;
}

static RuleKind find_kind(Word word) {
    RuleKind kind = 0;
    while (kind < RULE_KIND_COUNT && !word_is(word, kinds[kind].spelling))
        kind++;
    return kind;
}

/* NULL if the keyword may stand in a rule of this kind; otherwise where it may. */
static const char *proper_place(unsigned keyword, RuleKind kind) {
    if (keyword == KEYWORD_SIGNATURE)
        return NULL;
    if (keyword == KEYWORD_INDEX)
        return kind == RULE_CALLPROTOTYPE ? NULL : "a .callprototype rule";
    if (keyword >= FIRST_ENTRY_SETTING)
        return kind == RULE_ENTRY ? NULL : "an .entry rule";
    return kind != RULE_ENTRY ? NULL : "a .func or .callprototype rule";
}

static bool read_kind(Line *line, Rule *rule) {
    Word word = line_word(line);
    rule->kind = find_kind(word);
    if (rule->kind < RULE_KIND_COUNT)
        return true;
    if (find_keyword(word) < KEYWORD_COUNT)
        return line_error(line, word.span,
                          "%s needs a rule; put it on the line of a .func, .callprototype or .entry",
                          word_shown(line, word));
    Suggestion suggestion = {.typed = word.text};
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++)
        suggestion_offer(&suggestion, kinds[kind].spelling);
    if (!suggestion.best && (word_is(word, "function") || word_is(word, "kernel")))
        suggestion.best = kinds[word_is(word, "kernel") ? RULE_ENTRY : RULE_FUNC].spelling;
    return line_error(line, word.span, "a rule starts with .func, .callprototype or .entry, not %s%s",
                      word_shown(line, word), suggestion_phrase(line->scratch, &suggestion));
}

static size_t count_of(Text text, const char *marks) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += strchr(marks, text.data[i]) != NULL;
    return count;
}

static bool read_pattern(Line *line, Rule *rule) {
    line_accept(line, '=');
    Word word = line_phrase(line);
    if (!word.text.length || (!word.quoted && word.text.data[0] == '.'))
        return line_error(line, word.span, "%s needs a name or a pattern here, not %s; * matches every name",
                          kinds[rule->kind].spelling, word_shown(line, word));
    Line ahead = *line;
    bool is_open = count_of(word.text, "(<") > count_of(word.text, ")>");
    if (!word.quoted && is_open && !line_is_over(&ahead) && find_keyword(line_word(&ahead)) == KEYWORD_COUNT)
        return line_error(line, word.span, "a name with spaces goes in quotes: \"f(float, int)\"");
    if (!word.quoted && text_ends_with(word.text, TEXT(",")))
        return line_error(line, word.span, "a rule has one pattern; give each name a line of its own");
    rule->pattern = word.text;
    rule->is_glob = !word.quoted && count_of(word.text, "*?");
    rule->location = source_locate(line->source, word.span);
    return true;
}

static bool report_unknown_keyword(Line *line, const Rule *rule, Word word) {
    if (find_kind(word) < RULE_KIND_COUNT)
        return line_error(line, word.span, "a line holds one rule; start a new line here");
    Suggestion suggestion = {.typed = word.text};
    for (unsigned keyword = 0; keyword < KEYWORD_COUNT; keyword++)
        if (!proper_place(keyword, rule->kind))
            suggestion_offer(&suggestion, keyword_spelling(keyword));
    return line_error(line, word.span, "expected %s, not %s%s", kinds[rule->kind].settings,
                      word_shown(line, word), suggestion_phrase(line->scratch, &suggestion));
}

/* `seen` has a bit for each keyword so far. */
static bool read_clause(Line *line, Rule *rule, unsigned *seen) {
    Word word = line_word(line);
    unsigned keyword = find_keyword(word);
    if (keyword == KEYWORD_COUNT)
        return report_unknown_keyword(line, rule, word);
    const char *place = proper_place(keyword, rule->kind);
    if (place)
        return line_error(line, word.span, "%s belongs in %s", keyword_spelling(keyword), place);
    if (*seen >> keyword & 1)
        return line_error(line, word.span, "this rule already has %s; remove one", keyword_spelling(keyword));
    *seen |= 1U << keyword;
    line_accept(line, '=');
    if (keyword == KEYWORD_SIGNATURE)
        return read_signature(line, &rule->signature);
    if (keyword == KEYWORD_INDEX)
        return read_index(line, &rule->index);
    return read_setting(line, keyword, &rule->values[keyword]);
}

static bool read_rule(Line *line, Contract *contract) {
    Rule rule = {.index = ANY_INDEX};
    if (!read_kind(line, &rule) || !read_pattern(line, &rule))
        return false;
    unsigned seen = 0;
    while (!line_is_over(line))
        if (!read_clause(line, &rule, &seen))
            return false;
    if (!(seen & ((1U << SETTING_COUNT) - 1)))
        return line_error(line, ((Span){line->end, line->end}),
                          "this rule sets nothing; add a directive, such as %s", kinds[rule.kind].example);
    contract_add(contract, &rule);
    return true;
}

/* What is wrong with a file that would otherwise draw an error on every line; or NULL. */
static const char *other_kind_of_file(const Source *source) {
    Text text = {source->text, source->size};
    if (text_starts_with(text, TEXT("\xFF\xFE")) || text_starts_with(text, TEXT("\xFE\xFF")))
        return "this contract is in UTF-16; save it as UTF-8";
    if (memchr(text.data, 0, text.length))
        return "this file holds a NUL byte, so it is binary or UTF-16; a contract is text in UTF-8";
    if (text_starts_with(text, TEXT(".version ")) || strstr(text.data, "\n.version "))
        return "this is PTX, not a contract; give it as an input, without -c";
    return NULL;
}

bool contract_read(Contract *contract, Source *source, Diagnostics *diagnostics) {
    const char *problem = other_kind_of_file(source);
    if (problem) {
        diagnose(diagnostics, DIAGNOSTIC_CONTRACT, (Location){.file = source->name, .line = 1, .column = 1},
                 "%s", problem);
        return false;
    }
    Line line = {.source = source, .diagnostics = diagnostics, .scratch = arena_child(contract->arena)};
    bool clean = true;
    for (uint32_t offset = 0; offset < source->size; arena_reset(line.scratch))
        clean &= line_start(&line, &offset) && (line_is_over(&line) || read_rule(&line, contract));
    arena_release(line.scratch);
    return clean;
}
