/* The line that closes a batch. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "driver/batch.h"

void summary_show(const Batch *batch);

#endif
