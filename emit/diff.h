/* Edits as a unified diff. */
#ifndef EMIT_DIFF_H
#define EMIT_DIFF_H

#include "emit/writer.h"

/* Empty if the edits change nothing. */
Text emit_diff(Arena *arena, Source *source, const TextEdits *edits);
/* Edits that turn the source into `changed`. They are few if the two differ only in layout. */
TextEdits emit_edits_between(Arena *arena, const Source *source, Text changed);

#endif
