/* Reading a rewritten library or executable back, as the loader would. */
#ifndef TOOL_BINARY_LINKED_CHECK_H
#define TOOL_BINARY_LINKED_CHECK_H

#include "tool/binary/linked_pointers.h"

/* Whether `written` loads all that `old` did, at the addresses that `layout` leaves or gives it,
 * and each registration leads to the new form of its fatbin. */
bool linked_reads_back(Arena *arena, const LinkedFile *old, const Pointers *registered, const Layout *layout,
                       const NewFatbins *fatbins, Extent written);

#endif
