/* A loop on threads whose visible order does not depend on them. */
#ifndef TOOL_SYSTEM_PARALLEL_H
#define TOOL_SYSTEM_PARALLEL_H

#include <stddef.h>

typedef void ParallelStep(void *context, size_t index);

/* Calls work for each index below count, on up to `jobs` threads, and then finish (unless NULL) for
 * each in order, one at a time. No new work starts once an interrupt is pending. Neither may let a
 * failed allocation unwind out of it. */
void parallel_for(size_t count, unsigned jobs, ParallelStep *work, ParallelStep *finish, void *context);

/* The cores that this process may use. */
unsigned parallel_available_cores(void);

#endif
