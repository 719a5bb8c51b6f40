/* The words of the verifier's messages about names. */
#include "check/symbols/verifier.h"
#include "isa/decoder.h"
#include "tree/scope.h"

enum { MOST_COMPARED = 20000, WIDEST_SLIP = 2 };

typedef struct {
    Text typed, best;
    size_t distance;
} Nearest;

/* Mangled names are too long for base/spelling.h, so two are near if they differ in one short stretch. */
static void offer(Nearest *nearest, Text known) {
    Text typed = nearest->typed;
    size_t shorter = typed.length < known.length ? typed.length : known.length,
           longer = typed.length + known.length - shorter;
    size_t front = 0, back = 0;
    while (front < shorter &&
           tolower((unsigned char)typed.data[front]) == tolower((unsigned char)known.data[front]))
        front++;
    while (front + back < shorter &&
           typed.data[typed.length - 1 - back] == known.data[known.length - 1 - back])
        back++;
    size_t distance = longer - front - back;
    bool lost_its_start = typed.data[0] == '_' && text_ends_with(known, typed);
    bool is_near = lost_its_start || (distance <= WIDEST_SLIP && 2 * distance < longer);
    if (is_near && (!nearest->best.length || distance < nearest->distance))
        *nearest = (Nearest){typed, known, distance};
}

static void offer_entry(Verifier *verifier, Nearest *nearest, const Entry *entry) {
    enum { LONGEST_STEM = 64 };
    Text name = name_text(verifier->module, entry->name);
    Text digits = text_after(nearest->typed, scope_range_stem(nearest->typed).length);
    if (!entry->is_range)
        offer(nearest, name);
    else if (digits.length && name.length + digits.length < LONGEST_STEM &&
             scope_range_number(nearest->typed) < entry->count) {
        char joined[LONGEST_STEM];
        memcpy(mempcpy(joined, name.data, name.length), digits.data, digits.length);
        offer(nearest, (Text){joined, name.length + digits.length});
        if (nearest->best.data == joined)
            nearest->best.data = arena_string(verifier->arena, nearest->best);
    }
}

/* Of a numbered family, the last. */
static void offer_special(Verifier *verifier, Nearest *nearest, const SpecialRegister *special) {
    const char *number = strchr(special->name, '#');
    offer(nearest, text_of(number ? arena_format(verifier->arena, "%.*s%d%s", (int)(number - special->name),
                                                 special->name, special->count - 1, number + 1)
                                  : special->name));
}

static const char *advice_on_range(Verifier *verifier, Text name) {
    Text stem = scope_range_stem(name);
    const Entry *range = table_meanings(verifier->table, names_find(&verifier->module->names, stem))->range;
    if (!range || stem.length == name.length || !range->count)
        return NULL;
    return arena_format(verifier->arena, "; %.*s<%u> ends at %.*s%u", TEXT_ARG(stem), range->count,
                        TEXT_ARG(stem), range->count - 1);
}

static bool is_mnemonic(const Module *module, Text name) {
    NameId id = names_find(&module->names, name);
    const Instruction *instruction = id ? decoder_decode(module->decoder, id) : NULL;
    return instruction && instruction->form;
}

const char *advice_on_name(Verifier *verifier, Text name) {
    const Module *module = verifier->module;
    const char *advice = advice_on_range(verifier, name);
    if (advice)
        return advice;
    if (is_mnemonic(module, name))
        return "; it is an opcode, so does the statement before it lack its ';'?";
    Nearest nearest = {.typed = name};
    size_t compared = 0;
    for (const Entry *entry = verifier->table->last; entry && compared++ < MOST_COMPARED;
         entry = entry->previous)
        offer_entry(verifier, &nearest, entry);
    for (size_t i = 0; i < module->functions.count && i < MOST_COMPARED; i++)
        if (module->functions.items[i]->kind != FUNCTION_PROTOTYPE &&
            !text_equals(name, name_text(module, module->functions.items[i]->name)))
            offer(&nearest, name_text(module, module->functions.items[i]->name));
    for (size_t i = 0; special_register_at(i); i++)
        offer_special(verifier, &nearest, special_register_at(i));
    return nearest.best.length
               ? arena_format(verifier->arena, "; did you mean '%.*s'?", TEXT_ARG(nearest.best))
               : "";
}

const char *describe_declared(Verifier *verifier, const Declared *declared) {
    static const char *const nouns[] = {
        [DECLARED_UNKNOWN] = "unknown",
        [DECLARED_SPECIAL] = "a special register",
        [DECLARED_SINK] = "the sink",
        [DECLARED_LABEL] = "a label",
        [DECLARED_BRANCH_TARGETS] = "a list of branch targets",
        [DECLARED_CALL_TARGETS] = "a list of call targets",
        [DECLARED_PROTOTYPE] = "a prototype",
        [DECLARED_FUNCTION] = "a device function",
        [DECLARED_KERNEL] = "a kernel",
    };
    if (declared->kind == DECLARED_REGISTER)
        return arena_format(verifier->arena, "a %s %s", directive_spelling(declared->type),
                            declared->lanes > 1 ? "vector" : "register");
    if (declared->kind == DECLARED_VARIABLE)
        return arena_format(verifier->arena, "a %s %s", directive_spelling(declared->space),
                            declared->is_array ? "array" : "variable");
    return nouns[declared->kind];
}
