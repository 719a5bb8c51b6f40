/* What the driver would run on a GPU, as NVIDIA's programming guide has it. A GPU is the number of its
 * target. */
#ifndef TOOL_REPACK_GPUS_H
#define TOOL_REPACK_GPUS_H

#include "tool/repack/repack.h"

/* Adds those of "sm_80,90a" to the list. False if it is empty, or has anything else. */
bool architectures_parse(Arena *arena, const char *list, Architectures *architectures);

bool cubin_loads_on(Target cubin, unsigned gpu);
/* The first GPU past `previous` that can load this cubin and that the result is for, or 0. Start with 0. */
unsigned next_gpu_for(const Repack *repack, Target cubin, unsigned previous);
/* NULL if that GPU is not listed. */
const Target *architectures_find(const Architectures *list, unsigned gpu);

/* Of those in the fatbin that the GPU can load and that are not removed, one of the newest; or NULL. */
const Entry *best_cubin(const Repack *repack, const Bundle *bundle, unsigned gpu);
/* The module that the driver would compile for want of a cubin, or NULL. */
Entry *best_module(const Repack *repack, const Bundle *bundle, unsigned gpu);

/* Whether code from PTX for `a` may lack something that code from PTX for `b` has. */
bool target_is_older(Target a, Target b);

#endif
