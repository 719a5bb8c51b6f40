#include "emit/writer.h"
Text emit_formatted(Arena *arena, const Module *module);
void emit_diff(Arena *arena, Buffer *out, Source *source, const TextEdits *edits);
TextEdits emit_edits_between(Arena *arena, const Source *source, Text changed);
