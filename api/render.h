/* Diagnostics as text, in gcc's form. */
#ifndef API_RENDER_H
#define API_RENDER_H

#include "base/diagnostic.h"

/* Appends the message, its excerpt and caret, and its notes. */
void render_diagnostic(Arena *arena, Buffer *out, const Diagnostic *diagnostic, bool colored);
/* Appends those listed from index `first` on, and a count of any that are not listed. */
void render_diagnostics(Arena *arena, Buffer *out, const Diagnostics *diagnostics, size_t first,
                        bool colored);

#endif
