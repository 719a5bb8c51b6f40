/* The one way to change a tree. Each call takes the list that holds the statement. */
#ifndef TREE_EDIT_H
#define TREE_EDIT_H

#include "tree/tree.h"

/* New leaves. An existing leaf may also be copied by value, to any place. */
Operand make_integer(Module *module, int64_t value);
Operand make_unsigned(Module *module, uint64_t value);
/* An identifier, qualifier or other leaf with this spelling. */
Operand make_leaf(OperandKind kind, NameId spelling);
/* The head of a subtree. Its `descendants` must follow it in the array of nodes. */
Operand make_parent(OperandKind kind, uint32_t descendants);

/* A new statement with a copy of the nodes, which are in prefix order. For a guard, put it first
 * among the nodes and set `guarded`. `origin` is what diagnostics will point at. */
Statement make_statement(Module *module, StatementKind kind, NameId name, const Operand *nodes,
                         uint32_t node_count, Span origin);

/* A name that starts with `stem` and ends in "_", such that no name in the module starts with it.
 * So it is free as it is, and as a range: "%ptxrw0_<4>". */
NameId make_fresh_name(Module *module, const char *stem);

/* Puts the subtree at `replacement` in place of the one at `operand`. If they differ in size, the
 * statement's operands move. The writer changes only that operand's bytes. */
void edit_replace_operand(Module *module, StatementList *list, Statement *statement, Operand *operand,
                          const Operand *replacement);
/* The writer prints it where the old one stood, and keeps comments. */
void edit_replace_statement(StatementList *list, Statement *statement, Statement replacement);
/* Leaves a STATEMENT_REMOVED, so that indexes hold. A line that becomes blank goes too. */
void edit_remove_statement(StatementList *list, Statement *statement);

/* Removes items[first] to items[end - 1], with the comments and blank lines between them. */
void edit_remove_run(StatementList *list, uint32_t first, uint32_t end);

/* Queues a statement to stand before items[index], or last if index is the count. Those queued
 * for one index keep their order. Indexes and pointers hold until edit_finish. */
void edit_insert_before(Module *module, StatementList *list, uint32_t index, Statement statement);
/* Carries out the queued insertions. A pass calls it before it ends. */
void edit_finish(Module *module, StatementList *list);

/* Rewrites the .version directive. */
void edit_set_version(Module *module, Version version);

#endif
