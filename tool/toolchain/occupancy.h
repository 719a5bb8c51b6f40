/* How many threads of a kernel a multiprocessor can hold. Tests hold it to NVIDIA's cuda_occupancy.h. */
#ifndef TOOL_TOOLCHAIN_OCCUPANCY_H
#define TOOL_TOOLCHAIN_OCCUPANCY_H

#include "tool/binary/cubin_figures.h"

/* The threads of its .reqntid or .maxntid, or 0. It saturates. */
uint32_t kernel_declared_threads(const CubinFunction *kernel);
/* The largest block that its registers and its own bounds allow; 0 if no launch can work. */
uint32_t kernel_max_threads(const CubinFunction *kernel, Target architecture);
/* Resident warps in percent, rounded down, at its declared block size or else the best one. It counts no
 * dynamic shared memory. False if the architecture is not known. */
bool kernel_occupancy(const CubinFunction *kernel, Target architecture, uint32_t *percent);

#endif
