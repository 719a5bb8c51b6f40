#include "check/instruction/opcode_fault.h"

#include "base/spelling.h"
#include "check/instruction/wanted.h"

enum { LONGEST_SHOWN = 60, MOST_LISTED = 18 };

typedef struct {
    Arena *arena;
    const Instruction *instruction;
    const Opcode *opcode;
    Text name; /* the longest of a form that the opcode starts with */
} Inquiry;

#define for_each_form(form, inquiry)                                                                         \
    for (const NamedRow *form = (inquiry)->instruction->rows; form; form = form->next)                       \
        if (form->row->kind == ROW_FORM && text_equals(form->name, (inquiry)->name))

#define FAULT(inquiry, at, ...) ((OpcodeFault){arena_format((inquiry)->arena, __VA_ARGS__), at})

static Text shown(Text text) {
    return (Text){text.data, text.length < LONGEST_SHOWN ? text.length : LONGEST_SHOWN};
}

static void add_once(Arena *arena, Strings *items, Text item) {
    const char *string = arena_string(arena, item);
    if (!strings_have(items, string))
        VECTOR_PUSH(arena, items, string);
}

/* What a pattern lists, without its marks. */
static void add_alternatives(Arena *arena, Strings *items, Text pattern) {
    for (size_t at = 0, end; at < pattern.length; at = end + 1) {
        for (end = at; end < pattern.length && !strchr(" |{}!*$=", pattern.data[end]);)
            end++;
        if (end > at)
            add_once(arena, items, (Text){pattern.data + at, end - at});
    }
}

static const char *one_of(Arena *arena, Text pattern) {
    Strings items = {0};
    add_alternatives(arena, &items, pattern);
    return list_phrase(arena, &items, "or");
}

static const char *nearest_of(Arena *arena, Text typed, const Strings *known) {
    Suggestion suggestion = {.typed = typed};
    for_each_item (word, known)
        suggestion_offer(&suggestion, *word);
    return suggestion_phrase(arena, &suggestion);
}

static OpcodeFault unknown_mnemonic(const Inquiry *inquiry) {
    Text mnemonic = inquiry->instruction->mnemonic;
    NameTable seen = {0};
    Suggestion suggestion = {.typed = mnemonic};
    for (size_t i = 0; table_family(i); i++)
        for_each_item (row, table_family(i))
            for (Text names = text_of(row->names); names.length;) {
                Text name = take_until(&names, ' ');
                names_intern_copy(inquiry->arena, &seen, take_until(&name, '.'));
            }
    for_each_item (known, &seen.texts)
        suggestion_offer(&suggestion, known->data);
    return FAULT(inquiry, mnemonic, "there is no instruction '%.*s'%s", TEXT_ARG(shown(mnemonic)),
                 suggestion_phrase(inquiry->arena, &suggestion));
}

/* How far the opcode goes along with a name, in whole words. */
static size_t shared_length(Text opcode, Text name) {
    size_t length = 0;
    for (Text word; (word = take_until(&name, '.')).length && text_equals(word, take_until(&opcode, '.'));)
        length += word.length + (length != 0);
    return length;
}

static Text word_after(Text text, size_t length) {
    Text rest = text_after(text, length + (length < text.length));
    return (Text){text.data + length, length < text.length ? take_until(&rest, '.').length + 1 : 0};
}

/* The words with which longer names go on from the opcode's first `length` bytes. */
static Strings continuations(const Inquiry *inquiry, size_t length) {
    Strings words = {0};
    for (const NamedRow *form = inquiry->instruction->rows; form; form = form->next)
        if (form->row->kind == ROW_FORM && form->name.length > length &&
            shared_length(inquiry->opcode->text, form->name) >= length)
            add_once(inquiry->arena, &words, word_after(form->name, length));
    return words;
}

static OpcodeFault unfinished_name(const Inquiry *inquiry, size_t length) {
    Text text = inquiry->opcode->text, next = word_after(text, length);
    Strings words = continuations(inquiry, length);
    const char *suggestion = next.length && !type_find(next) ? nearest_of(inquiry->arena, next, &words) : "";
    if (*suggestion)
        return FAULT(inquiry, next, "%.*s has no %.*s%s", (int)length, text.data, TEXT_ARG(shown(next)),
                     suggestion);
    return FAULT(inquiry, next.length ? next : text, "%.*s must go on with %s", (int)length, text.data,
                 list_phrase(inquiry->arena, &words, "or"));
}

static WordSet words_without_any_slot(const Inquiry *inquiry) {
    WordSet left = ~0U;
    for_each_form(form, inquiry) left &=
        opcode_fit_slots(inquiry->opcode, form->name.length, form->row->modifiers).left;
    return left;
}

/* False if some form has each of the words. */
static bool find_unknown_word(const Inquiry *inquiry, OpcodeFault *fault) {
    Strings known = continuations(inquiry, inquiry->name.length);
    size_t first_of_slots = known.count;
    for_each_form(form, inquiry) {
        add_alternatives(inquiry->arena, &known, text_of(form->row->modifiers));
        add_alternatives(inquiry->arena, &known, text_of(form->row->types));
    }
    for (WordSet left = words_without_any_slot(inquiry); left; left &= left - 1) {
        Text word = opcode_word(inquiry->opcode, (unsigned)__builtin_ctz(left));
        size_t at = 0;
        while (at < known.count && !text_is(word, known.items[at]))
            at++;
        if (at >= first_of_slots && at < known.count)
            continue;
        *fault = at < first_of_slots
                     ? FAULT(inquiry, word, "%.*s must come right after %.*s", TEXT_ARG(word),
                             TEXT_ARG(inquiry->name))
                     : FAULT(inquiry, word, "%.*s has no modifier %.*s%s", TEXT_ARG(inquiry->name),
                             TEXT_ARG(word), nearest_of(inquiry->arena, word, &known));
        return true;
    }
    return false;
}

/* The words to drop, add or replace. */
static unsigned cost_of(SlotFit fit) {
    unsigned left = (unsigned)__builtin_popcount(fit.left);
    return left > fit.missing ? left : fit.missing;
}

static const char *joined(const Inquiry *inquiry, WordSet words, const char *separator) {
    Buffer text = {0};
    opcode_append_words(inquiry->arena, &text, inquiry->opcode, words, separator);
    return buffer_text(inquiry->arena, &text).data;
}

static unsigned count_slots(const char *types) {
    unsigned count = 0;
    for (Text rest = text_of(types); rest.length; take_until(&rest, ' '))
        count++;
    return count;
}

/* What may stand for the first type that no form has after the ones before it. */
static Strings fitting_types(const Inquiry *inquiry, unsigned *position) {
    Strings types = {0};
    for_each_form(form, inquiry) {
        Text slots = text_of(form->row->types), slot;
        unsigned fitting = opcode_fitting_types(inquiry->opcode, form->row->types);
        if (count_slots(form->row->types) != inquiry->opcode->type_count || fitting < *position)
            continue;
        types.count = fitting > *position ? 0 : types.count;
        *position = fitting;
        for (slot = take_until(&slots, ' '); fitting; fitting--)
            slot = take_until(&slots, ' ');
        add_alternatives(inquiry->arena, &types,
                         text_is(slot, "=") ? text_of(type_spelling(inquiry->opcode->types[0])) : slot);
    }
    return types;
}

static OpcodeFault wrong_count_of_types(const Inquiry *inquiry) {
    const NamedRow *nearest = NULL;
    unsigned lowest = ~0U;
    for_each_form(form, inquiry) {
        unsigned cost = cost_of(opcode_fit_slots(inquiry->opcode, form->name.length, form->row->modifiers));
        nearest = cost < lowest ? form : nearest;
        lowest = cost < lowest ? cost : lowest;
    }
    Buffer example = {0};
    Text first = {0};
    for (Text slots = text_of(nearest ? nearest->row->types : ""); slots.length;) {
        Text slot = take_until(&slots, ' '), type = text_is(slot, "=") ? first : take_until(&slot, '|');
        first = first.length ? first : type;
        buffer_append(inquiry->arena, &example, type);
    }
    unsigned count = count_slots(nearest ? nearest->row->types : "");
    if (!count)
        return FAULT(inquiry, inquiry->opcode->text, "%.*s takes no type", TEXT_ARG(inquiry->name));
    return FAULT(inquiry, inquiry->opcode->text, "%.*s takes %u type%s, such as %s, and this has %u",
                 TEXT_ARG(inquiry->name), count, count > 1 ? "s" : "",
                 buffer_text(inquiry->arena, &example).data, inquiry->opcode->type_count);
}

static OpcodeFault wrong_types(const Inquiry *inquiry) {
    unsigned position = 0;
    Strings types = fitting_types(inquiry, &position);
    if (!types.count)
        return wrong_count_of_types(inquiry);
    if (types.count > MOST_LISTED) {
        types.items[MOST_LISTED - 1] = "others";
        types.count = MOST_LISTED;
    }
    Text type = opcode_word(inquiry->opcode, inquiry->opcode->modifier_count + position);
    return FAULT(inquiry, type, "%.*s takes %s here, not %.*s", TEXT_ARG(inquiry->name),
                 list_phrase(inquiry->arena, &types, "or"), TEXT_ARG(type));
}

static bool slot_has(Text slot, Text word) {
    const char *found = memmem(slot.data, slot.length, word.data, word.length);
    return found && strchr(" |}.", found[word.length]);
}

/* The word that has taken the slot which `word` would fill. Empty if there is none. */
static Text rival_of(const Inquiry *inquiry, const Row *form, SlotFit fit, Text word) {
    for (Text slots = text_of(form->modifiers); slots.length;) {
        Text slot = take_until(&slots, ' ');
        for (unsigned i = 0; i < inquiry->opcode->modifier_count && slot_has(slot, word); i++)
            if (!(fit.left >> i & 1) && slot_has(slot, opcode_word(inquiry->opcode, i)))
                return opcode_word(inquiry->opcode, i);
    }
    return (Text){0};
}

static OpcodeFault wrong_modifiers(const Inquiry *inquiry, const Row *form, SlotFit fit) {
    Arena *arena = inquiry->arena;
    const char *subject =
        arena_format(arena, "%.*s%s", TEXT_ARG(inquiry->name),
                     joined(inquiry, fit.required | opcode_type_words(inquiry->opcode), ""));
    if (!fit.left)
        return FAULT(inquiry, inquiry->opcode->text, "%s needs %s", subject,
                     one_of(arena, fit.first_missing));
    Text word = opcode_word(inquiry->opcode, (unsigned)__builtin_ctz(fit.left)),
         rival = rival_of(inquiry, form, fit, word);
    if (fit.missing && slot_has(fit.first_missing, word))
        return FAULT(inquiry, word, "%.*s stands too late in %.*s", TEXT_ARG(word),
                     TEXT_ARG(inquiry->opcode->text));
    if (fit.missing)
        return FAULT(inquiry, word, "%s takes %s, not %.*s", subject, one_of(arena, fit.first_missing),
                     TEXT_ARG(word));
    if (text_equals(rival, word))
        return FAULT(inquiry, word, "%.*s has %.*s twice", TEXT_ARG(inquiry->name), TEXT_ARG(word));
    if (rival.length)
        return FAULT(inquiry, word, "%.*s cannot have both %.*s and %.*s", TEXT_ARG(inquiry->name),
                     TEXT_ARG(rival), TEXT_ARG(word));
    return FAULT(inquiry, word, "%s cannot have %.*s", subject, TEXT_ARG(word));
}

/* Of the forms with its types, the one that needs the fewest changes explains it. */
static OpcodeFault nearest_form_fault(const Inquiry *inquiry) {
    const Row *nearest = NULL;
    SlotFit best = {0};
    for_each_form(form, inquiry) {
        SlotFit fit = opcode_fit_slots(inquiry->opcode, form->name.length, form->row->modifiers);
        bool is_nearer = !nearest || cost_of(fit) < cost_of(best) ||
                         (cost_of(fit) == cost_of(best) && !best.missing && !fit.left);
        if (is_nearer && opcode_fits_types(inquiry->opcode, form->row->types)) {
            nearest = form->row;
            best = fit;
        }
    }
    return nearest ? wrong_modifiers(inquiry, nearest, best) : wrong_types(inquiry);
}

static OpcodeFault broken_rule(const Inquiry *inquiry, const Row *rule) {
    Text condition = text_of(rule->modifiers), lacking = condition;
    take_until(&lacking, '!');
    const char *words = joined(inquiry, opcode_words_meeting(inquiry->opcode, condition), " ");
    if (lacking.length)
        return FAULT(inquiry, inquiry->opcode->text, "%.*s with %s needs %s", TEXT_ARG(inquiry->name), words,
                     one_of(inquiry->arena, lacking));
    return FAULT(inquiry, inquiry->opcode->text, "%.*s cannot have %s%s", TEXT_ARG(inquiry->name), words,
                 strchr(words, ' ') ? " together" : "");
}

/* As mul.s32 does, since only mul.lo and its like take integers. */
static bool needs_longer_name(const Inquiry *inquiry) {
    bool longer = false;
    for (const NamedRow *form = inquiry->instruction->rows; form; form = form->next) {
        if (form->row->kind != ROW_FORM || !text_starts_with(form->name, inquiry->name) ||
            !opcode_fits_types(inquiry->opcode, form->row->types))
            continue;
        if (form->name.length == inquiry->name.length)
            return false;
        longer |= !cost_of(opcode_fit_slots(inquiry->opcode, inquiry->name.length, form->row->modifiers));
    }
    return longer;
}

OpcodeFault opcode_fault(Arena *arena, const Instruction *instruction) {
    Inquiry inquiry = {arena, instruction, &instruction->opcode, {0}};
    Text text = instruction->opcode.text;
    size_t shared = 0;
    for (const NamedRow *form = instruction->rows; form; form = form->next) {
        size_t length = form->row->kind == ROW_FORM ? shared_length(text, form->name) : 0;
        shared = length > shared ? length : shared;
        if (length == form->name.length && length > inquiry.name.length)
            inquiry.name = form->name;
    }
    OpcodeFault fault;
    if (!instruction->rows)
        return unknown_mnemonic(&inquiry);
    if (!inquiry.name.length)
        return unfinished_name(&inquiry, shared);
    if (text.length > instruction->mnemonic.length && !inquiry.opcode->modifier_count &&
        !inquiry.opcode->type_count)
        return FAULT(&inquiry, text, "this is far longer than any form of %.*s", TEXT_ARG(inquiry.name));
    if (instruction->broken)
        return broken_rule(&inquiry, instruction->broken->row);
    if (find_unknown_word(&inquiry, &fault))
        return fault;
    return needs_longer_name(&inquiry) ? unfinished_name(&inquiry, inquiry.name.length)
                                       : nearest_form_fault(&inquiry);
}
