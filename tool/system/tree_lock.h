/* Keeping other runs of ptxrw out of a folder and all that is below it.
 *
 * The locks are fcntl's, on the folders themselves, so a killed run leaves nothing behind. flock would hang
 * under a user's own 'flock FOLDER make'. */
#ifndef TOOL_SYSTEM_TREE_LOCK_H
#define TOOL_SYSTEM_TREE_LOCK_H

#include "base/vector.h"

/* A descriptor for the folder and for each above it. */
typedef VECTOR(int) TreeLock;

/* Waits until no other process holds this folder, one above it or one below, or until an interrupt is
 * pending. `folder` is absolute and has no links. It must be released, even after a failed allocation. */
void tree_lock_take(Arena *arena, const char *folder, TreeLock *lock);
void tree_lock_release(TreeLock *lock);

#endif
