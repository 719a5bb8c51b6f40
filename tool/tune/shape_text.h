/* A shape in the words of a .specialize rule. */
#ifndef TOOL_TUNE_SHAPE_TEXT_H
#define TOOL_TUNE_SHAPE_TEXT_H

#include "tool/tune/sites.h"

/* Each condition has two spaces before it. */
const char *shape_text(Arena *arena, const Shape *shape, const Launches *launches, const Site *site);

#endif
