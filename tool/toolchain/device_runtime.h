/* The library that a kernel which launches kernels is linked with. */
#ifndef TOOL_TOOLCHAIN_DEVICE_RUNTIME_H
#define TOOL_TOOLCHAIN_DEVICE_RUNTIME_H

#include "tool/toolchain/transcript.h"

/* The path of libcudadevrt.a in this nvlink's toolkit or in $LIBRARY_PATH, or NULL. It may have to run nvcc,
 * for at most `time_limit` seconds. */
const char *device_runtime_find(Arena *arena, const char *nvlink, double time_limit);
/* Whether nvlink lacked a function that is named as the runtime's are. */
bool device_runtime_was_missed(const Transcript *transcript);

#endif
