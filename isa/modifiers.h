/* The dotted words after a mnemonic, and patterns over them.
 *
 * A pattern is a list of conditions, separated by spaces, which must all hold:
 *
 *     .rn          the opcode has this word
 *     .f32.bf16    it has these words, one after the other
 *     .f16|.bf16   it has either
 *     .L1::*       it has a word that starts so
 *     .bf16$       its last word is this one
 *     !.rn|.rz     it has neither
 */
#ifndef ISA_MODIFIERS_H
#define ISA_MODIFIERS_H

#include "base/vector.h"

/* ptxas takes modifiers in almost any order, so .global and .shared, and then the types, are moved to the
 * end, each in their own order. */
typedef struct {
    char text[256];
    size_t length;
} Modifiers;

/* `suffix` is ".rn.f32", or empty. False if it is too long to be of any known instruction. */
bool modifiers_read(Text suffix, Modifiers *modifiers);
/* Whether each word is one that some instruction of a known version has. */
bool modifiers_are_known(const Modifiers *modifiers);
bool modifiers_match(const Modifiers *modifiers, const char *pattern);
/* Appends the words that made the pattern match. */
void modifiers_append_matched(Arena *arena, Buffer *out, const Modifiers *modifiers, const char *pattern);

#endif
