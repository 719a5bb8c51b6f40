/* The lossless writer: the source, with only the bytes changed that a pass changed. */
#ifndef EMIT_WRITER_H
#define EMIT_WRITER_H

#include "tree/tree.h"

typedef struct {
    Span replaced; /* empty for an insertion */
    Text text;
} TextEdit;

/* In order, and never overlapping. */
typedef VECTOR(TextEdit) TextEdits;
typedef VECTOR(Text) TextPieces;

TextEdits emit_edits(Arena *arena, const Module *module);
/* The output as pieces of the source and of the edits, which saves copying it. */
TextPieces emit_pieces(Arena *arena, const Source *source, const TextEdits *edits);
/* The pieces as one text, followed by a NUL. */
Text emit_join(Arena *arena, const TextPieces *pieces);

#endif
