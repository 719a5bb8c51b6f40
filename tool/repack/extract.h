/* Writing out the modules that containers hold, byte for byte and without parsing them. */
#ifndef TOOL_REPACK_EXTRACT_H
#define TOOL_REPACK_EXTRACT_H

#include "tool/batch/batch.h"

/* Writes a file for each of the batch's units below `directory`, or none. The batch is not run. */
void extract_modules(Batch *batch, const char *directory);

#endif
