/* A module in one canonical layout, printed from its tree. Comments are kept. */
#ifndef EMIT_FORMAT_H
#define EMIT_FORMAT_H

#include "tree/tree.h"

/* Of a module that no pass has changed. The text is followed by a NUL. */
Text emit_formatted(Arena *arena, const Module *module);

#endif
