#include "isa/opcode.h"

#include <stdlib.h>

static Directive space_of(Text word) {
    static const struct {
        char spelling[8];
        Directive space;
    } spaces[] = {{".global", DIRECTIVE_GLOBAL},
                  {".shared", DIRECTIVE_SHARED},
                  {".param", DIRECTIVE_PARAM},
                  {".local", DIRECTIVE_LOCAL},
                  {".const", DIRECTIVE_CONST}};
    Text stem = take_until(&word, ':');
    for (size_t i = 0; stem.length > 5 && i < COUNT_OF(spaces); i++)
        if (stem.data[1] == spaces[i].spelling[1] && text_is(stem, spaces[i].spelling))
            return spaces[i].space;
    return DIRECTIVE_NONE;
}

static WordGroup group_of(Text word) {
    if (text_equals(word, TEXT(".row")) || text_equals(word, TEXT(".col")))
        return WORD_LAYOUT;
    if (text_starts_with(word, TEXT(".L2::evict_")))
        return WORD_PRIORITY;
    return space_of(word) ? WORD_SPACE : WORD_OTHER;
}

static bool add_word(Opcode *opcode, size_t start, size_t end) {
    Text text = {opcode->text.data + start, end - start};
    Type type = type_find(text);
    unsigned at = opcode->modifier_count + opcode->type_count;
    if (at == MAX_WORDS || (type && opcode->type_count == MAX_TYPES))
        return false;
    Word word = {(uint8_t)start, (uint8_t)text.length, (uint8_t)(type ? WORD_TYPE : group_of(text))};
    for (; at && opcode->words[at - 1].group > word.group; at--)
        opcode->words[at] = opcode->words[at - 1];
    opcode->words[at] = word;
    if (type)
        opcode->types[opcode->type_count++] = (uint8_t)type;
    else
        opcode->modifier_count++;
    if (text.length == 3 && text.data[1] == 'v' && isdigit((unsigned char)text.data[2]))
        opcode->lanes = (uint8_t)(text.data[2] - '0');
    return true;
}

bool opcode_read(Text text, Opcode *opcode) {
    *opcode = (Opcode){.text = text, .lanes = 1};
    Text rest = text;
    bool fits = text.length <= MAX_OPCODE_LENGTH;
    for (size_t start = take_until(&rest, '.').length; fits && start < text.length;) {
        size_t end = start + 1 + take_until(&rest, '.').length;
        fits = add_word(opcode, start, end);
        start = end;
    }
    if (!fits)
        *opcode = (Opcode){.text = text, .lanes = 1};
    return fits;
}

WordSet opcode_words_after(const Opcode *opcode, size_t length) {
    WordSet words = 0;
    for (unsigned i = 0; i < opcode->modifier_count + opcode->type_count; i++)
        words |= (WordSet)(opcode->words[i].start >= length) << i;
    return words;
}

void opcode_append_words(Arena *arena, Buffer *out, const Opcode *opcode, WordSet words,
                         const char *separator) {
    while (words) {
        unsigned first = (unsigned)__builtin_ctz(words);
        for (unsigned i = first; words >> i; i++)
            if ((words >> i & 1) && opcode->words[i].start < opcode->words[first].start)
                first = i;
        words &= ~(1U << first);
        buffer_format(arena, out, "%.*s%s", TEXT_ARG(opcode_word(opcode, first)), words ? separator : "");
    }
}

Directive opcode_space(const Opcode *opcode, unsigned index) {
    Directive space = DIRECTIVE_NONE;
    for (unsigned i = 0, seen = 0; i < opcode->modifier_count && seen <= index; i++) {
        if (opcode->words[i].group == WORD_SPACE) {
            space = space_of(opcode_word(opcode, i));
            seen++;
        }
    }
    return space;
}

/* The word at the front of a pattern, with its dot. */
static Text take_word(Text *pattern) {
    size_t length = 1;
    while (length < pattern->length && pattern->data[length] != '.')
        length++;
    Text word = {pattern->data, length};
    *pattern = text_after(*pattern, length);
    return word;
}

static bool is_wgmma_shape(Text word, Text wanted) {
    Text stem = take_until(&wanted, '#');
    if (!wanted.length || !text_take(&word, stem) || !text_ends_with(word, wanted) || word.data[0] < '1')
        return false;
    char *end;
    unsigned long columns = strtoul(word.data, &end, 10);
    return end == word.data + word.length - wanted.length && columns && columns <= 256 && columns % 8 == 0;
}

static bool word_matches(const Opcode *opcode, unsigned index, Text wanted) {
    Text word = opcode_word(opcode, index);
    if (word.length < 2 || word.data[1] != wanted.data[1])
        return false;
    Text stem = {wanted.data, wanted.length - 1};
    switch (wanted.data[stem.length]) {
    case '*':
        return text_starts_with(word, stem);
    case '$':
        return index + 1 == opcode->modifier_count + opcode->type_count && text_equals(word, stem);
    default:
        return text_equals(word, wanted) || (wanted.data[1] == 'm' && is_wgmma_shape(word, wanted));
    }
}

/* The words, one right after the other, that one alternative of a condition stands for. */
static WordSet find_run(const Opcode *opcode, Text wanted) {
    unsigned count = opcode->modifier_count + opcode->type_count;
    Text first = take_word(&wanted);
    for (unsigned start = 0; start < count; start++) {
        if (!word_matches(opcode, start, first))
            continue;
        Text rest = wanted;
        unsigned end = start + 1;
        bool matches = true;
        for (; matches && rest.length; end++)
            matches = end < count && word_matches(opcode, end, take_word(&rest));
        if (matches)
            return (1U << end) - (1U << start);
    }
    return 0;
}

static bool test_condition(const Opcode *opcode, Text condition, WordSet *words) {
    while (condition.length) {
        Text test = take_until(&condition, ' ');
        bool negated = text_take(&test, TEXT("!"));
        WordSet found = 0;
        while (test.length && !found)
            found = find_run(opcode, take_until(&test, '|'));
        if (negated == (found != 0))
            return false;
        *words |= found;
    }
    return true;
}

bool opcode_meets(const Opcode *opcode, Text condition) {
    WordSet words = 0;
    return test_condition(opcode, condition, &words);
}

WordSet opcode_words_meeting(const Opcode *opcode, Text condition) {
    WordSet words = 0;
    test_condition(opcode, condition, &words);
    return words;
}

static bool is_next_of_group(const Opcode *opcode, WordSet left, unsigned index) {
    uint8_t group = opcode->words[index].group;
    return group == WORD_OTHER || !index || opcode->words[index - 1].group != group ||
           !(left >> (index - 1) & 1);
}

/* The words, among those left, that one alternative of a slot stands for. */
static WordSet find_filling(const Opcode *opcode, WordSet left, Text wanted) {
    WordSet found = 0;
    while (wanted.length) {
        Text word = take_word(&wanted);
        WordSet untried = left & ~found;
        for (; untried; untried &= untried - 1) {
            unsigned index = (unsigned)__builtin_ctz(untried);
            if (word_matches(opcode, index, word) && is_next_of_group(opcode, left, index))
                break;
        }
        if (!untried)
            return 0;
        found |= untried & -untried;
    }
    return found;
}

SlotFit opcode_fit_slots(const Opcode *opcode, size_t name_length, const char *slots) {
    SlotFit fit = {.left = opcode_words_after(opcode, name_length) & ~opcode_type_words(opcode)};
    for (Text rest = text_of(slots); rest.length;) {
        Text slot = take_until(&rest, ' '), choices = slot;
        bool optional = text_take(&choices, TEXT("{"));
        choices.length -= optional;
        WordSet found = 0;
        while (fit.left && choices.length && !found)
            found = find_filling(opcode, fit.left, take_until(&choices, '|'));
        fit.left &= ~found;
        fit.required |= optional ? 0 : found;
        if (!optional && !found && !fit.missing++)
            fit.first_missing = slot;
    }
    return fit;
}

/* Takes the slots that the types fit, as far as they do. */
static unsigned take_fitting_types(const Opcode *opcode, Text *slots) {
    for (unsigned i = 0; i < opcode->type_count; i++) {
        Text choices = take_until(slots, ' '), type = opcode_word(opcode, opcode->modifier_count + i);
        bool fits = text_equals(choices, TEXT("=")) && opcode->types[i] == opcode->types[0];
        while (choices.length && !fits)
            fits = text_equals(take_until(&choices, '|'), type);
        if (!fits)
            return i;
    }
    return opcode->type_count;
}

unsigned opcode_fitting_types(const Opcode *opcode, const char *types) {
    Text slots = text_of(types);
    return take_fitting_types(opcode, &slots);
}

bool opcode_fits_types(const Opcode *opcode, const char *types) {
    Text slots = text_of(types);
    return take_fitting_types(opcode, &slots) == opcode->type_count && !slots.length;
}
