/* Takes out of a copied body what nothing reaches. */
#ifndef IR_PRUNE_H
#define IR_PRUNE_H

#include "ir/analyser.h"

/* Also drops jumps to the next instruction, labels that nothing jumps to, and braces that are left empty. The
 * .loc lines all stay, since a later one may refer to them. Only for a body from body_copy. */
void body_prune(Analyser *analyser, Function *copy);

#endif
