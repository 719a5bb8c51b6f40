/* PTX text to a tree. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "base/diagnostic.h"
#include "tree/tree.h"

/* NULL after syntax errors, of which it reports as many as it can. It reports nothing else. */
Module *parse_module(Arena *arena, Source *source, Diagnostics *diagnostics);
/* The same tree without the short cut for plain statements, for tests to hold that against. */
Module *parse_module_by_grammar(Arena *arena, Source *source, Diagnostics *diagnostics);

#endif
