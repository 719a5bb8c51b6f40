/* What is linked together is assembled for one architecture. */
#ifndef TOOL_VERIFY_LINK_TARGET_H
#define TOOL_VERIFY_LINK_TARGET_H

#include "tool/batch/batch.h"

/* The highest target among the units, from their headers alone. */
Target link_target(const Batch *batch);

#endif
