/* Which functions one input shares with another. */
#ifndef TOOL_BATCH_SHARED_NAMES_H
#define TOOL_BATCH_SHARED_NAMES_H

#include "base/names.h"
#include "tool/batch/units.h"

/* Parses every unit, in silence, and returns the functions with outside linkage that more than one source
 * names. NULL if one cannot be read or parsed, since that one might name anything. */
const NameTable *shared_names_collect(Arena *arena, const Units *units, unsigned threads,
                                      Diagnostics *diagnostics);

#endif
