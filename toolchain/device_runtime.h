/* The library that a kernel which launches kernels is linked with. */
#ifndef TOOLCHAIN_DEVICE_RUNTIME_H
#define TOOLCHAIN_DEVICE_RUNTIME_H

#include "toolchain/words.h"

/* Adds the arguments that offer this nvlink the runtime of its own toolkit, as nvcc does. It may have to
 * run nvcc, for at most `time_limit` seconds. */
void device_runtime_offer(Arena *arena, Strings *arguments, const char *nvlink, double time_limit);

#endif
