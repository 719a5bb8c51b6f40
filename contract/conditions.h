/* Reading the conditions of a .specialize rule. Each call is false after an error. */
#ifndef CONTRACT_CONDITIONS_H
#define CONTRACT_CONDITIONS_H

#include "contract/launch.h"
#include "contract/line.h"

bool read_block_size(Line *line, Conditions *conditions);
bool read_grid_size(Line *line, Conditions *conditions);
/* What follows .param. The result is in the line's scratch arena. */
bool read_parameter_condition(Line *line, Conditions *conditions);

#endif
