/* rule: KIND PATTERN (KEYWORD [=] VALUE)... [;] */
#include "base/spelling.h"
#include "contract/conditions.h"
#include "contract/store.h"
#include "contract/values.h"

/* A keyword is a Setting, or one of these. */
enum {
    KEYWORD_NTID = SETTING_COUNT,
    KEYWORD_NCTAID,
    KEYWORD_PARAM,
    FIRST_QUALIFIER, /* from here on, a keyword does not make a rule by itself */
    KEYWORD_ONLY = FIRST_QUALIFIER,
    KEYWORD_SIGNATURE,
    KEYWORD_INDEX,
    KEYWORD_TARGET,
    KEYWORD_COUNT
};

#define KEYWORDS(first, last) ((2U << (last)) - (1U << (first)))
enum {
    SELECTORS = 1U << KEYWORD_SIGNATURE | 1U << KEYWORD_TARGET,
    ABI_KEYWORDS = KEYWORDS(SETTING_ABI_PRESERVE, SETTING_ABI_PRESERVE_CONTROL) | SELECTORS,
};

static const struct {
    const char *spelling, *place, *settings, *example;
    unsigned keywords;
} kinds[RULE_KIND_COUNT] = {
    [RULE_FUNC] = {".func", "a .func or .callprototype rule", ".abi_preserve or .abi_preserve_control",
                   "a directive, such as .abi_preserve 8", ABI_KEYWORDS},
    [RULE_CALLPROTOTYPE] = {".callprototype", "a .callprototype rule",
                            ".abi_preserve or .abi_preserve_control", "a directive, such as .abi_preserve 8",
                            ABI_KEYWORDS | 1U << KEYWORD_INDEX},
    [RULE_ENTRY] = {".entry", "an .entry rule", ".reqntid, .maxnreg or .minnctapersm",
                    "a directive, such as .reqntid 128",
                    KEYWORDS(SETTING_REQNTID, SETTING_MINNCTAPERSM) | SELECTORS},
    [RULE_SPECIALIZE] = {".specialize", "a .specialize rule", ".ntid, .nctaid, .param or .only",
                         "a condition, such as .ntid 256 or .param 2 = 4096",
                         KEYWORDS(KEYWORD_NTID, KEYWORD_ONLY) | SELECTORS},
    [RULE_BUDGET] = {".budget", "a .budget rule",
                     ".registers, .spill, .stack, .shared, .instructions or .occupancy",
                     "a limit, such as .spill 0",
                     KEYWORDS(SETTING_REGISTERS, SETTING_OCCUPANCY) | 1U << KEYWORD_TARGET},
};

static const char *keyword_spelling(unsigned keyword) {
    static const char *const others[KEYWORD_COUNT] = {
        [KEYWORD_NTID] = ".ntid",           [KEYWORD_NCTAID] = ".nctaid", [KEYWORD_PARAM] = ".param",
        [KEYWORD_ONLY] = ".only",           [KEYWORD_INDEX] = ".index",   [KEYWORD_TARGET] = ".target",
        [KEYWORD_SIGNATURE] = ".signature",
    };
    return keyword < SETTING_COUNT ? setting_keyword(keyword) : others[keyword];
}

static unsigned find_keyword(Word word) {
    unsigned keyword = 0;
    while (keyword < KEYWORD_COUNT && !word_is(word, keyword_spelling(keyword)))
        keyword++;
    return keyword;
}

static RuleKind find_kind(Word word) {
    if (word_is(word, ".specialise"))
        return RULE_SPECIALIZE;
    RuleKind kind = 0;
    while (kind < RULE_KIND_COUNT && !word_is(word, kinds[kind].spelling))
        kind++;
    return kind;
}

static bool is_allowed(unsigned keyword, RuleKind kind) {
    return kinds[kind].keywords >> keyword & 1;
}

static const char *first_place(unsigned keyword) {
    RuleKind kind = 0;
    while (!is_allowed(keyword, kind))
        kind++;
    return keyword == KEYWORD_SIGNATURE || keyword == KEYWORD_TARGET ? "the rule that it narrows"
                                                                     : kinds[kind].place;
}

static bool read_kind(Line *line, Rule *rule) {
    Word word = line_word(line);
    rule->kind = find_kind(word);
    if (rule->kind < RULE_KIND_COUNT)
        return true;
    if (find_keyword(word) < KEYWORD_COUNT)
        return line_error(line, word.span, "%s needs a rule; put it on the line of %s",
                          word_shown(line, word), first_place(find_keyword(word)));
    Suggestion suggestion = {.typed = word.text};
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++)
        suggestion_offer(&suggestion, kinds[kind].spelling);
    if (!suggestion.best && (word_is(word, "function") || word_is(word, "kernel")))
        suggestion.best = kinds[word_is(word, "kernel") ? RULE_ENTRY : RULE_FUNC].spelling;
    return line_error(line, word.span,
                      "a rule starts with .func, .callprototype, .entry, .specialize or .budget, not %s%s",
                      word_shown(line, word), suggestion_phrase(line->scratch, &suggestion));
}

static size_t count_of(Text text, const char *marks) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += strchr(marks, text.data[i]) != NULL;
    return count;
}

static ptrdiff_t open_brackets(Text text) {
    return (ptrdiff_t)count_of(text, "(<") - (ptrdiff_t)count_of(text, ")>");
}

/* A bare pattern goes on over spaces until its brackets close. Those of operator< never do. */
static bool take_rest_of_pattern(Line *line, Word *word) {
    Line ahead = *line;
    for (ptrdiff_t open = open_brackets(word->text); open > 0;) {
        Word next = line_phrase(&ahead);
        if (!next.text.length || next.quoted ||
            (next.text.data[0] == '.' && !text_starts_with(next.text, TEXT("...")))) {
            ahead = *line;
            return line_is_over(&ahead) || find_keyword(line_word(&ahead)) < KEYWORD_COUNT;
        }
        open += open_brackets(next.text);
    }
    *line = ahead;
    word->span.end = line->at;
    word->text = source_text(line->source, word->span);
    return true;
}

/* Whatever kind of space stood in it becomes a plain one. */
static Text with_plain_spaces(Arena *arena, Text text) {
    char *copy = arena_string(arena, text);
    for (char *at = copy; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = ' ';
    return text_of(copy);
}

static bool read_pattern(Line *line, Rule *rule) {
    line_accept(line, '=');
    Word word = line_phrase(line);
    if (!word.text.length || (!word.quoted && word.text.data[0] == '.'))
        return line_error(line, word.span, "%s needs a name or a pattern here, not %s; * matches every name",
                          kinds[rule->kind].spelling, word_shown(line, word));
    if (!word.quoted && !take_rest_of_pattern(line, &word))
        return line_error(line, word.span,
                          "a bracket in this pattern is not closed; close it, or quote the name");
    if (!word.quoted && text_ends_with(word.text, TEXT(",")))
        return line_error(line, word.span, "a rule has one pattern; give each name a line of its own");
    rule->pattern = with_plain_spaces(line->scratch, word.text);
    rule->is_glob = !word.quoted && count_of(word.text, "*?");
    rule->location = source_locate(line->source, word.span);
    return true;
}

static bool report_unknown_keyword(Line *line, const Rule *rule, Word word) {
    if (find_kind(word) < RULE_KIND_COUNT)
        return line_error(line, word.span, "a line holds one rule; start a new line here");
    Suggestion suggestion = {.typed = word.text};
    for (unsigned keyword = 0; keyword < KEYWORD_COUNT; keyword++)
        if (is_allowed(keyword, rule->kind))
            suggestion_offer(&suggestion, keyword_spelling(keyword));
    return line_error(line, word.span, "expected %s, not %s%s", kinds[rule->kind].settings,
                      word_shown(line, word), suggestion_phrase(line->scratch, &suggestion));
}

static bool read_value(Line *line, Rule *rule, unsigned keyword) {
    switch (keyword) {
    case KEYWORD_NTID:
        return read_block_size(line, &rule->conditions);
    case KEYWORD_NCTAID:
        return read_grid_size(line, &rule->conditions);
    case KEYWORD_PARAM:
        return read_parameter_condition(line, &rule->conditions);
    case KEYWORD_ONLY:
        rule->conditions.only = true;
        return true;
    case KEYWORD_SIGNATURE:
        return read_signature(line, &rule->signature);
    case KEYWORD_INDEX:
        return read_index(line, &rule->index);
    case KEYWORD_TARGET:
        return read_target(line, &rule->target);
    default:
        return read_setting(line, keyword, &rule->values[keyword]);
    }
}

/* `seen` has a bit for each keyword so far. */
static bool read_clause(Line *line, Rule *rule, unsigned *seen) {
    Word word = line_word(line);
    unsigned keyword = find_keyword(word);
    if (keyword == KEYWORD_COUNT)
        return report_unknown_keyword(line, rule, word);
    if (keyword == KEYWORD_SIGNATURE && rule->kind == RULE_BUDGET)
        return line_error(line, word.span, "a .budget rule matches by name and .target alone");
    if (!is_allowed(keyword, rule->kind))
        return line_error(line, word.span, "%s belongs in %s", keyword_spelling(keyword),
                          first_place(keyword));
    if (keyword != KEYWORD_PARAM && *seen >> keyword & 1)
        return line_error(line, word.span, "this rule already has %s; remove one", keyword_spelling(keyword));
    *seen |= 1U << keyword;
    line_accept(line, '=');
    return read_value(line, rule, keyword);
}

static bool read_rule(Line *line, Contract *contract) {
    Rule rule = {.index = ANY_INDEX};
    if (!read_kind(line, &rule) || !read_pattern(line, &rule))
        return false;
    unsigned seen = 0;
    while (!line_is_over(line))
        if (!read_clause(line, &rule, &seen))
            return false;
    if (!(seen & ((1U << FIRST_QUALIFIER) - 1)))
        return line_error(line, ((Span){line->end, line->end}), "this rule sets nothing; add %s",
                          kinds[rule.kind].example);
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
    if (!text_trimmed((Text){source->text, source->size}).length)
        diagnose(diagnostics, DIAGNOSTIC_UNUSED_RULE, IN_FILE(source->name),
                 "this contract is empty; if that is meant, put a comment in it");
    for (uint32_t offset = 0; offset < source->size; arena_reset(line.scratch))
        clean &= line_start(&line, &offset) && (line_is_over(&line) || read_rule(&line, contract));
    arena_release(line.scratch);
    return clean;
}
