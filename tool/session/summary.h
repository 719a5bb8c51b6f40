/* The line that closes a batch. */
#ifndef TOOL_SESSION_SUMMARY_H
#define TOOL_SESSION_SUMMARY_H

#include "tool/batch/batch.h"

void summary_show(const Batch *batch);

#endif
