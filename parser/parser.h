/* PTX text to a tree. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "base/diagnostic.h"
#include "tree/tree.h"

/* NULL after syntax errors, of which it reports as many as it can. It reports nothing else. */
Module *parse_module(Arena *arena, Source *source, Diagnostics *diagnostics);

#endif
