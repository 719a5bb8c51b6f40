/* An opcode as its dotted words, and the two kinds of pattern that the table holds them to.
 *
 * Slots say what a form takes, in any order:         A condition is a list of tests, which must all hold:
 *
 *     .rn|.rz        one of these                        .rn          it has this word
 *     {.ftz}         this, or nothing                    .f16|.bf16   it has either
 *     .xorsign.abs   both                                .f32.bf16    it has one right after the other
 *     .m64n#k16      # is 8, 16, ... or 256              .L1::*       it has a word that starts so
 *                                                        .bf16$       this is its last type
 *                                                        !.rn|.rz     it has neither
 */
#ifndef ISA_OPCODE_H
#define ISA_OPCODE_H

#include "base/vector.h"
#include "isa/directive.h"
#include "isa/type.h"

enum { MAX_WORDS = 24, MAX_TYPES = 6, MAX_OPCODE_LENGTH = 255 };

/* ptxas takes words in any order, except among those of one group other than the first. */
typedef enum { WORD_OTHER, WORD_LAYOUT, WORD_PRIORITY, WORD_SPACE, WORD_TYPE } WordGroup;

typedef struct {
    uint8_t start, length, group;
} Word;

/* A bit for each of an opcode's words. */
typedef uint32_t WordSet;

typedef struct {
    Text text;
    Word words[MAX_WORDS]; /* those after the mnemonic, group by group: the modifiers, and then the types */
    uint8_t modifier_count, type_count;
    uint8_t types[MAX_TYPES]; /* each a Type */
    uint8_t lanes;            /* 1 unless it has .v2, .v4 or .v8 */
} Opcode;

/* False if it is too long to be of any instruction. It then has no words. */
bool opcode_read(Text text, Opcode *opcode);

/* With its dot. */
static inline Text opcode_word(const Opcode *opcode, unsigned index) {
    return (Text){opcode->text.data + opcode->words[index].start, opcode->words[index].length};
}

static inline WordSet opcode_type_words(const Opcode *opcode) {
    return ((1U << opcode->type_count) - 1) << opcode->modifier_count;
}

/* Those that start past the first `length` bytes. */
WordSet opcode_words_after(const Opcode *opcode, size_t length);
/* In the order in which they are written. */
void opcode_append_words(Arena *arena, Buffer *out, const Opcode *opcode, WordSet words,
                         const char *separator);

/* Its first or second state space, as .shared for .shared::cta. If it has too few, its last, or none. */
Directive opcode_space(const Opcode *opcode, unsigned index);

bool opcode_meets(const Opcode *opcode, Text condition);
/* The words that make it meet a condition. */
WordSet opcode_words_meeting(const Opcode *opcode, Text condition);

/* How the modifiers after a name fit a form's slots. */
typedef struct {
    WordSet required; /* those in slots that must be filled */
    WordSet left;     /* those with no slot */
    unsigned missing; /* slots that must be filled, and are not */
    Text first_missing;
} SlotFit;

SlotFit opcode_fit_slots(const Opcode *opcode, size_t name_length, const char *slots);
/* `types` has a slot for each, in order, where = is the same as the first. */
bool opcode_fits_types(const Opcode *opcode, const char *types);
/* How many fit before the first that does not. */
unsigned opcode_fitting_types(const Opcode *opcode, const char *types);

/* Takes what stands before the first `separator`, and that too. */
static inline Text take_until(Text *rest, char separator) {
    size_t length = 0;
    while (length < rest->length && rest->data[length] != separator)
        length++;
    Text taken = {rest->data, length};
    *rest = text_after(*rest, length + (length < rest->length));
    return taken;
}

#endif
