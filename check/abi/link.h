/* The ABI checks over modules that are linked together. One module is the same case. */
#ifndef CHECK_ABI_LINK_H
#define CHECK_ABI_LINK_H

#include "check/abi/summary.h"

/* Reports abi-mismatch, abi-ambiguous and abi-external, and sets at_fault[i] for each module that
 * an error involves. */
void link_check(Arena *scratch, Summary *const *summaries, size_t count, Diagnostics *diagnostics,
                bool *at_fault);

#endif
