/* From a line of PTX to the line that it was compiled from, by .loc and .file. */
#ifndef API_SOURCE_LINES_H
#define API_SOURCE_LINES_H

#include "base/diagnostic.h"
#include "tree/tree.h"

/* Gives each error and warning in a function of the module a note at its line in the source, if it has one.
 */
void source_lines_note(Arena *scratch, const Module *module, Diagnostics *diagnostics);
/* That note, or NULL. */
const Note *source_line_of(const Diagnostic *diagnostic);

#endif
