#include "tool/cli/options.h"

#include "base/spelling.h"
#include "tool/cli/conflicts.h"
#include "tool/session/session.h"

#include <getopt.h>

enum { OPERAND = 1, FIRST_LONG = 256 };

typedef struct {
    Buffer letters;
    VECTOR(struct option) names;
} Grammar;

static bool takes(const Invocation *invocation, const Option *option) {
    return option->commands & invocation->command->bit;
}

static Grammar grammar_of(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Grammar grammar = {0};
    buffer_append(arena, &grammar.letters, invocation->command->runs_operands ? TEXT("+:") : TEXT("-:"));
    VECTOR_RESERVE(arena, &grammar.names, option_count + 1);
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &options[i];
        if (!takes(invocation, option))
            continue;
        if (option->letter)
            buffer_append(arena, &grammar.letters,
                          (Text){(char[]){option->letter, ':'}, option->argument ? 2 : 1});
        if (option->name)
            VECTOR_PUSH(arena, &grammar.names,
                        (struct option){.name = option->name,
                                        .has_arg = option->argument ? required_argument : no_argument,
                                        .val = FIRST_LONG + (int)i});
    }
    VECTOR_PUSH(arena, &grammar.names, (struct option){0});
    return grammar;
}

/* Of "--name=value" or "-name". */
static Text typed_name(const char *word) {
    word += strspn(word, "-");
    return (Text){word, strcspn(word, "=")};
}

static bool spells(const char *word, const Option *option) {
    if (word[1] != '-')
        return word[1] == option->letter;
    return option->name && text_is(typed_name(word), option->name);
}

/* The option that a word stands for, among those of some commands. getopt_long would also take any
 * unambiguous start of a name, which the next new option could break. */
static const Option *find_option(const char *word, unsigned among) {
    for (size_t i = 0; i < option_count; i++)
        if (options[i].commands & among && spells(word, &options[i]))
            return &options[i];
    return NULL;
}

static const char *commands_that_take(Arena *arena, const char *word) {
    Buffer list = {0};
    for (const Command *const *command = commands; *command; command++)
        if (find_option(word, (*command)->bit))
            buffer_format(arena, &list, "%s%s", list.count ? ", " : "", (*command)->name);
    return buffer_text(arena, &list).data;
}

static const char *nearest_name(const Invocation *invocation, Text typed) {
    Suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < option_count; i++) {
        if (!options[i].name || !takes(invocation, &options[i]))
            continue;
        if (typed.length > 2 && text_starts_with(text_of(options[i].name), typed))
            return options[i].name;
        suggestion_offer(&suggestion, options[i].name);
    }
    return suggestion.best;
}

static void refuse_unknown(Invocation *invocation, const char *word) {
    const char *command = invocation->command->name;
    const Option *foreign = word[1] == '-' || !word[2] ? find_option(word, ~0U) : NULL;
    const char *nearest = nearest_name(invocation, typed_name(word));
    Text shown = {word, strcspn(word, "=")};
    if (foreign)
        usage_error(invocation, "%s takes no %.*s; that is an option of %s", command, TEXT_ARG(shown),
                    commands_that_take(invocation->arena, word));
    else if (nearest)
        usage_error(invocation, "unknown option '%.*s'; did you mean '--%s'?", TEXT_ARG(shown), nearest);
    else
        usage_error(invocation, "unknown option '%.*s'; 'ptxrw %s --help' lists them", TEXT_ARG(shown),
                    command);
}

/* In "--json --remarks" the file was forgotten. */
static bool lacks_value(const Option *option, const char *value, bool is_own_word) {
    if (!value)
        return true;
    if (!*value)
        return !option->name || strcmp(option->name, "passes") != 0;
    return is_own_word && *value == '-' && value[1] && find_option(value, ~0U);
}

/* `result` is what getopt_long made of `word`. False after an error. */
static bool apply_option(Invocation *invocation, const char *word, int result, bool value_is_own_word) {
    const Option *option = find_option(word, invocation->command->bit);
    if (!option) {
        refuse_unknown(invocation, word);
        return false;
    }
    const char *value = result == ':' ? NULL : optarg;
    const char *problem;
    if (result == '?')
        problem =
            arena_format(invocation->arena, "%s takes no value", option_spelling(invocation->arena, option));
    else if (option->argument && lacks_value(option, value, value_is_own_word))
        problem = arena_format(invocation->arena, "%s needs a value: %s",
                               option_spelling(invocation->arena, option), option->argument);
    else
        problem = option->apply(invocation, option, value);
    if (problem)
        usage_error(invocation, "%s", problem);
    return !problem;
}

Parsed options_parse(Invocation *invocation, int count, char **arguments) {
    Arena *arena = invocation->arena;
    for (int i = 1; i < count; i++)
        VECTOR_PUSH(arena, &invocation->arguments, arguments[i]);
    Grammar grammar = grammar_of(invocation);
    const char *letters = buffer_text(arena, &grammar.letters).data;

    optind = 0;
    for (int at = 1, result;
         (result = getopt_long(count, arguments, letters, grammar.names.items, NULL)) != -1; at = optind) {
        if (result == OPERAND)
            VECTOR_PUSH(arena, &invocation->operands, optarg);
        else if (!apply_option(invocation, arguments[at], result, optind > at + 1))
            return PARSED_WRONG;
        if (invocation->help)
            return PARSED_HELP;
    }
    Strings *rest = invocation->command->passes_on ? &invocation->passed_on : &invocation->operands;
    for (int i = optind; i < count; i++)
        VECTOR_PUSH(arena, rest, arguments[i]);
    return refuse_conflicts(invocation) ? PARSED_WRONG : PARSED_RUN;
}
