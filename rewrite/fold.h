/* The fold, one function at a time. */
#ifndef REWRITE_FOLD_H
#define REWRITE_FOLD_H

#include "ir/facts.h"
#include "rewrite/temporaries.h"
#include "step/step.h"

typedef struct Folder Folder;

/* NULL if there is nothing in the module to fold or to remark on. */
Folder *folder_new(Rewrite *rewrite);
/* Starts on a definition. Gives what its launches promise of the special registers that it reads. */
const Facts *folder_enter(Folder *folder, const Symbol *symbol);
/* Puts the constants among those facts in place of their reads, and says whether there were any. Statements
 * keep their indexes until temporaries_finish. */
bool fold_reads(Folder *folder, Temporaries *temporaries);

#endif
