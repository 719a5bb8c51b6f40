/* Which declaration a name inside a function refers to.
 *
 * A walker is stepped over every statement of a body, in order. A variable or label is visible
 * from where it stands to the end of its braces. Only a branch sees a label that is still ahead. */
#ifndef TREE_SCOPE_H
#define TREE_SCOPE_H

#include "tree/tree.h"

typedef struct {
    /* The declaration, parameter or label. NULL if the function does not declare the name, which
     * is then of the module, a special register, or unknown. */
    Statement *statement;
    /* Equal for two names exactly when they are the same thing. Counts from 0 in order of first
     * look-up, so it can index a table. */
    uint32_t index;
} Binding;

typedef struct ScopeWalker ScopeWalker;

/* One walker serves any number of functions, one after another. */
ScopeWalker *scope_walker_new(Arena *arena, Module *module);
/* Starts on a definition, with its results and parameters in scope. */
void scope_enter(ScopeWalker *walker, Function *function);
/* Takes in the next statement. Look up its operands afterwards. */
void scope_step(ScopeWalker *walker, Statement *statement);
/* Any component is ignored: %v.x is %v. */
Binding scope_find(ScopeWalker *walker, const Operand *identifier);
/* Where a branch goes, or NULL. As in ptxas: a label in the very braces of the branch, else the
 * innermost that has been passed, else the innermost that is ahead. */
Statement *scope_find_label(ScopeWalker *walker, Text name);

/* The range that could declare a name: "%r" for "%r12". */
Text scope_range_stem(Text name);
/* Its number there. As in ptxas, %r01 is %r1, and so is %r4294967297. */
uint32_t scope_range_number(Text name);

#endif
